"""Sentences written for the tests."""

ENGLISH = "Illinois mills sold 1,096 tons of oil in July 2010.\nOnly Oslo and Lisbon bought less."
JAPANESE = "電力ケーブルの出荷は、一月から二月にかけて\n3,797トン増えた。工場へは船で運ぶ。"
CHINESE = "我们调查了这个城市的历史，发现人口在\n过去十年里增加了一倍。"
TRADITIONAL = "我們調查了這個城市的歷史，發現人口在\n過去十年裡增加了一倍。"
KOREAN = "지난해 수출은 3,797억 원으로\n전년보다 크게 늘었다."
RUSSIAN = "В сентябре завод выпустил 350 тонн стали.\nЭто на треть больше, чем в прошлом году."
GREEK = "Το εργοστάσιο παρήγαγε 350 τόνους χάλυβα\nκαι τους πούλησε στην Αθήνα."
VIETNAMESE = "Nhà máy đã sản xuất được nhiều thép hơn\nso với năm trước."
GEORGIAN = "ქარხანამშარშანდელზემეტიფოლადიგამოუშვა"  # which is not read in outlines
SUNDANESE = "ᮊᮋᮌᮍᮋᮎᮋᮏᮐᮋᮌᮐᮋᮎᮑᮒᮓᮔᮒᮏᮒᮕᮖᮗᮘᮓᮋᮑᮖᮙᮋᮏᮘᮚᮐᮛᮋ"
FIGURES = "Sales rose from 3,797 to 4,865 in 2021,\nwhich is 1,068 more than the year before."


def as_read(text):
    return f"{text}\n\f"
