import pytest

from detofu import UsageError
from detofu._ocr.installation import checked_packs


@pytest.fixture(scope="session")
def tesseract():
    """Skips a test where OCR is not installed. .ci/run checks that it is."""
    try:
        checked_packs(["en", "ru"])
    except UsageError as error:
        pytest.skip(str(error))
