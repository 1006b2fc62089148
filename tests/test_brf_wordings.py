"""The many ways in which management reports word the same few facts. Every name is invented."""

import pytest
from example_report import Report
from typeset import Typesetter

import tieout

ANNA, BO, CIA, DAN = "Anna Ekvall", "Bo Lindstam", "Cia Norrby", "Dan Rydell"
BOARD, AUDITOR = (ANNA, BO, CIA, DAN), "Ulla Gransjö"


@pytest.fixture
def read(saved):
    """Fields of a report with these lines: "#" starts a heading, "|" parts cells, and a long line is a paragraph."""

    def fields(text, cover=("Årsredovisning 2024",), opening="Styrelsen avger härmed årsredovisning."):
        pdf = Typesetter()
        for line in cover:
            pdf.title(line)
        pdf.page()
        pdf.text(opening)
        pdf.title("Förvaltningsberättelse")
        for line in map(str.strip, text.split("\n")):
            if line.startswith("#"):
                pdf.heading(line[1:])
            elif "|" in line:
                pdf.cells(*line.split("|"), at=(62, 190, 310, 430))
            else:
                pdf.text(line)
        pdf.heading("Medlemsinformation")
        pdf.text("Under året har 4 lägenheter överlåtits, och föreningen har 3 lägenheter uthyrda i andra hand.")
        pdf.page()
        Report().income(pdf)
        Report().balance(pdf)
        found = tieout.extract(saved(pdf.finish()), "brf").fields
        return {name: field.value for name, field in found.items()}

    return fields


@pytest.mark.parametrize(
    "text",
    [
        f"#Styrelse\nOrdförande|{ANNA}\nSekreterare|{BO}\nLedamot|{CIA}\nLedamot|{DAN}\nSuppleant|Eva Torell",
        f"#Styrelse\nOrdförande:|{ANNA}\nLedamöter:|{BO}\n|{CIA}\n|{DAN}\nSuppleanter:|Eva Torell\n|Per Almkvist",
        f"#Styrelse\nOrdförande: {ANNA}\nLedamöter: {BO}, {CIA} och {DAN}\nSuppleant: Eva Torell",
        f"#Styrelse\n{ANNA} (ordförande)\n{BO} (kassör)\n{CIA}\n{DAN}\nEva Torell (suppleant)",
        f"#Styrelse\n{ANNA}|Ordförande\n{BO}|Kassör och studieorganisatör\n{CIA}|Ledamot och vicevärd\n"
        f"{DAN}|Ledamot, även förvaltare\nEva Torell|Adjungerad ledamot",
        f"#Styrelse\n{ANNA}|ordförande\n{BO}|vice ordförande\n{CIA}|studieorganisatör\n{DAN}|HSB-representant",
        f"#Styrelse\n{ANNA}|ordförande\n{BO}|ledamot\n{CIA}|ledamot\n{DAN}|utsedd av HSB Norr",
        f"Styrelsen har under året bestått av {ANNA}, ordförande, {BO}, kassör, {CIA} och {DAN}. "
        "Suppleanter har varit Eva Torell och Per Almkvist.",
        f"Styrelsen har utgjorts av {ANNA} (ordförande), {BO}, {CIA} och {DAN} med Eva Torell som suppleant.",
        f"Till ordinarie ledamöter valdes {ANNA} (ordförande), {BO}, {CIA} och {DAN}. "
        "Till suppleant valdes Eva Torell.",
        f"Styrelsen har haft följande sammansättning:\n#Ordinarie\n{ANNA}|Ordförande\n{BO}\n{CIA}\n{DAN}\n"
        "#Suppleanter\nEva Torell",
        f"#Styrelse\nOrdinarie ledamöter||Suppleanter\n{ANNA}|ordförande|Eva Torell\n{BO}||Per Almkvist\n{CIA}\n{DAN}",
        f"#Styrelse\nNamn|Roll|Fr.o.m.|T.o.m.\nPer Almkvist|Ordförande|2022-05-02|2024-05-14\n"
        f"{ANNA}|Ordförande|2024-05-14\n{BO}|Ledamot|2021-06-01\n{CIA}|Ledamot|2023-05-09\n{DAN}|Ledamot|2024-05-14",
        f"#Styrelse fram till årsstämman\nPer Almkvist|Ordförande\n{BO}|Ledamot\nEva Torell|Ledamot\n"
        f"#Styrelse efter årsstämman\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot",
        f"#Styrelse\nFör tiden 2024-01-01 - 2024-05-14:\nPer Almkvist|Ordförande\n{BO}|Ledamot\nEva Torell|Ledamot\n"
        f"För tiden 2024-05-14 - 2024-12-31:\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot",
        f"#Styrelse\n{ANNA}|Ledamot|Ordförande\n{BO}|Ledamot|Sekreterare\n{CIA}|Ledamot\n{DAN}|Ledamot\n"
        "Per Almkvist|Ledamot|avgick i september\nEva Torell|Suppleant",
        f"#Styrelse, revisor och valberedning\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot\n"
        "Eva Torell|Valberedning\nPer Almkvist|Valberedning, ordförande",
        f"#Styrelsens ledamöter\n{ANNA}|Styrelseordförande\n{BO}|Fastighetsansvarig\n{CIA}|Ekonomi\n{DAN}|Ledamot",
        f"#Föreningens styrelse 2024\n• {ANNA} - ordförande\n• {BO} - ledamot\n• {CIA} - ledamot\n• {DAN} - ledamot",
        f"#Styrelse\n{ANNA}|Ordförande|2025\n{BO}|Ledamot|2026\n{CIA}|Ledamot|2025\n{DAN}|Ledamot|2026\n"
        f"I tur att avgå är {ANNA} och {CIA}. Vicevärd har varit Per Almkvist.",
        f"#Styrelse\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot\n"
        "Styrelsen har hållit 9 möten. Ekonomisk förvaltning har skötts av Norrsken Förvaltning.\n"
        "#Avtal\nStädning|Blanka Trappan\nHissar|Lyft Service",
        f"#Styrelse\nOrdförande {ANNA}\nVice ordförande {BO}\nLedamot {CIA}\nHSB-ledamot {DAN}\nSuppleant Eva Torell",
        f"#Styrelse\nOrdförande|{ANNA}|i tur att avgå\nLedamot|{BO}\nLedamot|{CIA}\nUtsedd av HSB|{DAN}",
        f"#Styrelse\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\nAv HSB utsedd ledamot har varit {DAN}.",
        f"#Styrelsen vid årets slut\n{ANNA}|ordf\n{BO}|v ordf\n{CIA}|sekr\n{DAN}|led\nEva Torell|suppl",
        f"#Styrelse\n#Ordförande\n{ANNA}\n#Ledamöter\n{BO}\n{CIA}\n{DAN}\n#Suppleanter\nEva Torell",
        f"#Styrelse\n{ANNA}\n{BO}\n{CIA}\n{DAN}\n{ANNA} har varit ordförande och {BO} sekreterare.",
        f"#Styrelse\nOrdinarie|{ANNA}|Ordförande\n|{BO}\n|{CIA}\n|{DAN}\nSuppleanter|Eva Torell\n|Per Almkvist",
        f"#Styrelse\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot\n"
        "Ordförande vid stämman var Per Almkvist.\nValberedningen har bestått av Eva Torell och Nils Brovall.",
        f"#Styrelse\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot\n"
        "Under året har ledamoten Per Almkvist lämnat styrelsen.\n#Firmatecknare\nEva Torell",
        f"#Styrelse\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot\n"
        f"Vid stämman omvaldes ledamöterna {BO} och {CIA}, medan Per Almkvist avböjde omval.",
        f"#Styrelse\n{ANNA} 1)|Ordförande\n{BO}*|Ledamot\n{CIA} (HSB)|Ledamot\n{DAN}, lgh 12|Ledamot",
        f"#Styrelse\n{ANNA}|Ordförande|hela året\n{BO}|Ledamot\n{CIA}|Ledamot\n"
        f"{DAN}|Ledamot\nPer Almkvist|Ledamot|t.o.m. maj 2024",
        f"#Styrelse\n{ANNA}|Ordförande|vald t.o.m. 2025-05-30\n{BO}|Ledamot|t.o.m. stämman 2026\n{CIA}|Ledamot\n"
        f"{DAN}|Ledamot|fr.o.m. stämman 2024\nPer Almkvist|Ledamot|t.o.m. stämman 2024",
    ],
)
def test_the_board_is_read_however_it_is_listed(read, text):
    fields = read(text)
    assert (fields["chairman"], fields["board_members"]) == (ANNA, BOARD)


@pytest.mark.parametrize(
    "text",
    [
        f"#Revisorer\nRevisor var {AUDITOR} och suppleant Eva Torell, båda valda på ett år.",
        f"#Revisorer\nÅrets revisor är {AUDITOR} med Eva Torell som suppleant.",
        f"#Revisorer\nOrdinarie|{AUDITOR}|Granit Revision AB\nSuppleant|Eva Torell",
        f"#Revisor\nExtern|{AUDITOR}|Granit Revision AB",
        f"#Revisorer\nGranit Revision AB\n{AUDITOR}, huvudansvarig",
        f"#Revision\n{AUDITOR}|Granit Revision AB",
        f"#Revisorer och valberedning\n{AUDITOR}|Revisor\nEva Torell|Valberedning",
        f"#Föreningsfrågor\nTill revisor valdes {AUDITOR}, Granit Revision AB, och till suppleant Eva Torell.",
        f"#Föreningsfrågor\nFöreningens räkenskaper har granskats av auktoriserade revisorn {AUDITOR}.",
        f"#Föreningsfrågor\n{AUDITOR} på Granit Revision AB har varit föreningens revisor under året.",
        f"#Revisorer\n{AUDITOR}/Granit Revision AB|Ordinarie",
        f"#Revisorer\nGranit Revision AB|Auktoriserad revisor\n{AUDITOR}|Föreningsvald revisor",
        f"#Revisorer\nRevisorssuppleant|Eva Torell\nRevisor|{AUDITOR}",
    ],
)
def test_the_auditor_is_the_first_person_who_is_no_deputy(read, text):
    fields = read(f"#Styrelse\n{ANNA}|Ordförande\n{BO}|Ledamot\n{CIA}|Ledamot\n{DAN}|Ledamot\n{text}")
    assert (fields["auditor"], fields["board_members"]) == (AUDITOR, BOARD)


@pytest.mark.parametrize(
    "text",
    [
        "Av husets lägenheter upplåts 45 med bostadsrätt samt 3 med hyresrätt.",
        "Föreningen består av 48 lägenheter, varav 45 upplåts med bostadsrätt och 3 med hyresrätt.",
        "Föreningen består av 48 lägenheter, varav 45 bostadsrätter och 3 hyresrätter.",
        "Här finns 45 lägenheter och 1 lokal med bostadsrätt samt 3 lägenheter och 2 lokaler med hyresrätt.",
        "Föreningen upplåter 45 lägenheter med bostadsrätt och 3 med hyresrätt.",
        "Fastigheten har 48 st lägenheter och 2 lokaler.",
        "I huset finns 45 bostadsrättslägenheter, 3 hyreslägenheter och 2 lokaler.",
        "Föreningens 48 bostäder fördelar sig enligt följande:",
        "Föreningen äger ett hus med 4 trapphus om 48 lägenheter.",
        "Antalet lägenheter i föreningen är 48 st.",
        "Antal bostadsrätter: 48",
        "Under året såldes 2 lägenheter. Fastigheten omfattar 48 bostadslägenheter.",
        "I föreningen finns 3 hus med 16 lägenheter i varje, totalt 48 lägenheter.",
        "Av föreningens 48 lägenheter är 3 hyresrätter.",
        "Föreningen har 45 bostadsrätter och 3 hyresrätter (lägenheter) samt 2 lokaler.",
        "Föreningen har 48 bostadsrätter och 2 hyresrätter (lokaler).",
        "Föreningen består av 48 radhus upplåtna med bostadsrätt.",
        "Lägenheter: 48 st",
        "Antal bostadslägenheter|48 st",
        "Huset rymmer 48 lgh och 2 lokaler.",
        "#Lägenhetsfördelning\n12 st 1 rum och kök\n20 st 2 rum och kök\n16 st 3 rum och kök",
        "#Lägenhetsfördelning\n12 st|1 rok\n20 st|2 rok\n16 st|3 rok",
        "#Lägenhetsfördelning\n1 rum och kök|12 st\n2 rum och kök|20 st\n3 rum och kök|16 st",
        "Lägenheterna fördelas på 12 st 1 rok, 20 st 2 rok och 16 st 3 rok.",
        "Objekt|Antal|Yta m²\nLägenheter (bostadsrätt)|45|3 500\nLägenheter (hyresrätt)|3|142\nLokaler|2|80",
        "Bostadsrätter|45 st|3 500 kvm\nHyresrätter|3 st|142 kvm\nLokaler|2 st|80 kvm",
    ],
)
def test_owned_and_rented_flats_are_counted(read, text):
    assert read(text)["apartments"] == 48


def test_a_count_that_is_partly_in_words_is_not_given_in_part(read):
    assert read("Föreningen har 47 bostadsrätter och en hyresrätt.")["apartments"] is None


@pytest.mark.parametrize(
    "text",
    [
        "Huset mäter 3 642 kvm och hela ytan är bostadsyta.",
        "Av husets 3 722 kvm är 80 kvm lokaler, medan 3 642 kvm utgör lägenhetsyta.",
        "Total yta är 3 722 kvm, varav bostäder 3 642 kvm och lokaler 80 kvm.",
        "Total yta är 3 722 kvm, varav 3 642 kvm avser bostäder.",
        "Lägenheternas sammanlagda yta är 3 642 m².",
        "Föreningen har 48 lägenheter med en total yta av 3 642 kvm.",
        "Föreningen har 48 lägenheter om sammanlagt ca 3642 m2.",
        "Den sammanlagda bostadsrättsytan är 3 642 kvm.",
        "Total BOA: 3 642 kvm",
        "Bostadsytan uppgår till 3 642 m² och lokalytan till 80 m².",
        "Lokalytan är 80 kvm och boytan 3 642 kvm.",
        "Den totala boytan för de 48 lägenheterna är 3 642 kvm.",
        "Total lägenhetsyta 3 642,0 kvm. Genomsnittlig lägenhetsyta 76 kvm.",
        "Genomsnittlig lägenhetsyta är 76 kvm. Total lägenhetsyta är 3 642 kvm.",
        "Huset har 3 642 kvm boyta och 80 kvm lokalyta.",
        "Boarea (kvm)|3 642",
        "Total bostadsyta|3 642 m²\nTotal lokalyta|80 m²",
        "Total lägenhetsyta: 3.642 kvm",
        "Bostadsrätter|45 st|3 500 kvm\nHyresrätter|3 st|142 kvm\nLokaler|2 st|80 kvm",
    ],
)
def test_living_area_leaves_out_premises(read, text):
    assert read(text)["living_area_m2"] == 3642


@pytest.mark.parametrize(
    "text",
    [
        "Fastigheten bebyggdes 1962-63 och har värdeår 1985.",
        "Föreningen äger ett flerbostadshus från 1962.",
        "Byggnadsår 1962, värdeår 1985.",
        "Byggår|1962\nVärdeår|1985",
        "År 1962 uppfördes föreningens två hus.",
        "Husen, som ritades av stadsarkitekten, är byggda i början av 1962.",
        "Föreningen har 48 lägenheter i två huskroppar, färdigställda år 1962.",
        "Inflyttning skedde under 1962.",
        "På tomten har under åren 1962-1963 uppförts tre bostadshus.",
        "Fastighetens nybyggnadsår är 1962 och värdeåret 1985.",
        "Bygg- och värdeår är 1962.",
        "Föreningen bildades 1998. Huset är byggt 1962 och ombyggt 1985.",
        "Fastigheten som förvärvades 2004 byggdes år 1962.",
        "Fastigheten i kv. Lärkan uppfördes 1962.",
        "Föreningens hus byggdes av Norrsken Bygg åren 1962-1964.",
        "Fastigheten Lärkan 7 byggdes 1962. Garaget byggdes 1990.",
    ],
)
def test_building_year_is_not_the_value_year(read, text):
    assert read(text)["building_year"] == 1962


@pytest.mark.parametrize(
    ("text", "designation"),
    [
        ("Vi äger byggnaderna Lärkan 7, Lärkan 8 och Trasten 1.", "Lärkan 7, Lärkan 8 och Trasten 1"),
        ("Husen står på fastigheterna kv. Lärkan, Trasten 1 samt Trasten 2.", "Lärkan, Trasten 1 samt Trasten 2"),
        ("Föreningen äger Lärkan 7 i Västerhamns kommun.", "Lärkan 7"),
        ("Föreningen förvärvade 2004-03-01 fastigheten Västerhamn Lärkan 7:12.", "Västerhamn Lärkan 7:12"),
        ("Föreningens fastighet, Lärkan 7, ligger vid ån.", "Lärkan 7"),
        ("Föreningen äger fastigheten ”Lärkan 7” i Västerhamn.", "Lärkan 7"),
        ("Föreningen innehar tomträtten till fastigheten i kvarteret Lärkan nr 7.", "Lärkan nr 7"),
        ("Fastighetsbeteckning:|Lärkan 7\nKommun:|Västerhamn", "Lärkan 7"),
        ("Fastighetens beteckning är Stora Lärkan 7.", "Stora Lärkan 7"),
        ("Fastighet|Förvärvsdatum|Nybyggnadsår\nLärkan 7|2004-03-01|1962", "Lärkan 7"),
        ("Föreningen äger fastigheten S:t Olof 7 i Västerhamn.", "S:t Olof 7"),
        ("Föreningens fastighet i Västerhamns kommun har beteckningen Lärkan 7.", "Lärkan 7"),
    ],
)
def test_property_designation(read, text, designation):
    assert read(text)["property_designation"] == designation


@pytest.mark.parametrize(
    ("cover", "opening", "name"),
    [
        (["Bostadsrättsföreningen", "Lärkan 7"], "Styrelsen avger årsredovisning.", "Lärkan 7"),
        (["Lärkans Bostadsrättsförening"], "Styrelsen avger årsredovisning.", "Lärkans Bostadsrättsförening"),
        (["HSB BRF LÄRKAN I VÄSTERHAMN"], "Styrelsen avger årsredovisning.", "HSB BRF LÄRKAN I VÄSTERHAMN"),
        (["2024"], "Styrelsen i Brf Lärkan får härmed avge årsredovisning.", "Brf Lärkan"),
        (["2024"], "Styrelsen för Brf Lärkan upprättar härmed följande årsredovisning.", "Brf Lärkan"),
        (["2024"], "Styrelsen för Brf S:t Olof 7 (769699-1236) avger årsredovisning.", "Brf S:t Olof 7"),
        (["Brf. Lärkan"], "Styrelsen avger årsredovisning.", "Brf. Lärkan"),
        (["Bostadsföreningen Lärkan u.p.a."], "Styrelsen avger årsredovisning.", "Bostadsföreningen Lärkan u.p.a."),
        (["Årsredovisning 2024 Brf Lärkan"], "Styrelsen avger årsredovisning.", "Brf Lärkan"),
        (["Brf Lärkan - Årsredovisning 2024"], "Styrelsen avger årsredovisning.", "Brf Lärkan"),
    ],
)
def test_the_associations_name(read, cover, opening, name):
    assert read("Föreningen är äkta.", cover, opening)["name"] == name
