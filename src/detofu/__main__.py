from detofu.cli import main

main()
