"""Invented bills in the layouts that billing programs print. Two or more spaces part the cells of a line."""

import re

from typeset import Typesetter


def printed(layout):
    """A PDF with each cell where the text has it, amounts flush right. A line of "=" ends a page."""
    pdf = Typesetter()
    for line in layout.strip("\n").splitlines():
        if line == "=":
            pdf.page()
            continue
        for cell in re.finditer(r"\S+(?: \S+)*", line):
            right = cell.start() > 30 and bool(re.fullmatch(r"\S{0,4} ?[\d ,.']+[.,]\d\d(?: \S{1,3})?", cell[0]))
            pdf.put(40 + 5.6 * (cell.end() if right else cell.start()), cell[0], right=right)
        pdf.down()
    return pdf.finish()


GERMAN = """
Holzwerk Tannberg GmbH · Sägeweg 4 · 79100 Freiburg

Kaffeehaus Lindqvist KG                             Rechnungs-Nr.:     RE-2025/0412
Marktplatz 9                                        Kunden-Nr.:        10442
70173 Stuttgart                                     Lieferdatum:       28.02.2025
                                                    Datum:             03.03.2025
Rechnung

Pos.   Bezeichnung                   Menge        Einzelpreis        Gesamtpreis
1      Tischplatte Eiche             2 Stk           480,00 €           960,00 €
       geölt, 40 mm
2      Montage                       3,5 h            62,00 €           217,00 €
3      Handbuch Holzpflege           1 Stk            20,00 €            20,00 €

                                     Summe netto                      1.197,00 €
                                     zzgl. 19 % MwSt.                   223,63 €
                                     zzgl. 7 % MwSt.                      1,40 €
                                     Gesamtbetrag                     1.422,03 €
                                     Anzahlung vom 01.02.2025          -400,00 €
                                     Noch zu zahlen                   1.022,03 €

Zahlbar bis 17.03.2025. Bei Zahlung bis 10.03.2025 gewähren wir 2 % Skonto (20,44 €).
Holzwerk Tannberg GmbH          Amtsgericht Freiburg HRB 70011        USt-IdNr. DE123456789
"""

# Each is a layout and the values that must be accepted.
BILLS = {
    "german": (
        GERMAN,
        "invoice_number=RE-2025/0412; date=2025-03-03; due_date=2025-03-17; seller=Holzwerk Tannberg GmbH; "
        "currency=EUR; net=1197; tax=225.03; total=1422.03; prepaid=400; amount_due=1022.03",
    ),
    "subscription": (
        """
Invoice
Invoice number    7C1F22AB-0007
Date of issue     April 9, 2025
Date due          April 23, 2025

Quillstack, Inc.                          Bill to
12 Harbor Row                             Marrow & Finch LLC
Portland, OR 97201                        88 Alder Street
billing@quillstack.example                Denver, CO 80202

$1,058.40 USD due April 23, 2025

Description                               Qty        Unit price            Amount
Team plan                                 12             $90.00         $1,080.00
Apr 9 – May 9, 2025
                                          Subtotal                      $1,080.00
                                          Discount (10% off)             -$108.00
                                          Total excluding tax             $972.00
                                          Sales tax (8.89%)                $86.40
                                          Total                         $1,058.40
                                          Amount due                $1,058.40 USD
""",
        "invoice_number=7C1F22AB-0007; date=2025-04-09; due_date=2025-04-23; seller=Quillstack, Inc.; currency=USD; "
        "net=972; tax=86.4; total=1058.4; amount_due=1058.4",
    ),
    "boxes": (
        """
Pellam Plumbing Co.                                               INVOICE
410 Cedar Avenue, Springfield, IL 62701

INVOICE #      DATE           TOTAL DUE        DUE DATE        TERMS
1043           03/04/2025     $0.00            04/03/2025      Net 30

DATE           ACTIVITY                        QTY       RATE           AMOUNT
03/01/2025     Replace valve                   2         85.00          170.00
03/02/2025     Call-out                        1         60.00           60.00
                                               SUBTOTAL                 230.00
                                               TAX                       14.38
                                               SHIPPING                  12.00
                                               TOTAL                    256.38
                                               PAYMENT                  256.38
                                               BALANCE DUE               $0.00
""",
        "invoice_number=1043; date=2025-03-04; currency=USD; tax=14.38; total=256.38; amount_due=0",
    ),
    "french": (
        """
Atelier Brumaire SARL
18 rue des Tilleuls, 69003 Lyon                      Librairie Ondine SAS
                                                     4 quai Vert, 44000 Nantes
FACTURE N° FA2025-0088 du 12 février 2025
Commande n° 5512 du 30 janvier 2025
Date d'échéance : 14/03/2025

Désignation                         Qté        P.U. HT        TVA        Montant HT
Reliure cuir                        40          31,50         20 %         1 260,00
Dorure                              40           4,25         20 %           170,00

Total HT         Total TVA        Total TTC        Acompte versé        Net à payer
1 430,00 €       286,00 €         1 716,00 €       500,00 €             1 216,00 €

Indemnité forfaitaire pour frais de recouvrement : 40 €
Atelier Brumaire SARL au capital de 15 000,00 € - SIRET 123 456 789 00012
""",
        "invoice_number=FA2025-0088; date=2025-02-12; due_date=2025-03-14; seller=Atelier Brumaire SARL; currency=EUR; "
        "net=1430; tax=286; total=1716; amount_due=1216",
    ),
    "dutch": (
        """
Fietsenhuis Vlierbeek B.V.
www.vlierbeek.example

Factuurnummer: 993 120 044          Klantnummer: 6612001
Factuurdatum: 19 mei 2025           Orderdatum: 17 mei 2025

Omschrijving                      Aantal      Prijs per stuk      BTW      Prijs incl. BTW
Stadsfiets                        1                 € 649,00      21%             € 649,00
Slot                              2                  € 38,50      21%              € 77,00

Exclusief BTW          € 600,00                  Subtotaal                        € 726,00
BTW 21%                € 126,00                  Totaal                           € 726,00
""",
        "invoice_number=993 120 044; date=2025-05-19; seller=Fietsenhuis Vlierbeek B.V.; currency=EUR; net=600; "
        "tax=126; total=726",
    ),
    "swedish": (
        """
Snickeri Ekhagen AB                            Faktura
                                               Fakturanr      Kundnr      Fakturadatum
                                               20417          118         2025-01-15
Er referens       Moa Tallberg                 Förfallodatum              2025-02-14

Benämning                             Antal        À-pris             Summa
Bokhylla i björk                       3,00      2 133,20          6 399,60

Exkl. moms        Moms            Öresavr         ATT BETALA
6 399,60          1 599,90        0,50            SEK 8 000,00

Snickeri Ekhagen AB        Org.nr 556000-0001        Bankgiro 123-4567
""",
        "invoice_number=20417; date=2025-01-15; due_date=2025-02-14; seller=Snickeri Ekhagen AB; currency=SEK; "
        "net=6399.6; tax=1599.9; total=8000; amount_due=8000",
    ),
    "swiss, in two languages": (
        """
Uhrwerk Aarau AG                                              Aarau, 7. Juni 2025

Rechnung / Invoice
Nr. 2025.118

Beschreibung / Description             Menge / Qty          Betrag / Amount
Revision                               1                           1'200.00
Zwischentotal / Subtotal                                           1'200.00
MWST / VAT 8.1%                                                       97.20
Total CHF                                                          1'297.20
""",
        "invoice_number=2025.118; date=2025-06-07; currency=CHF; tax=97.2; total=1297.2",
    ),
    "credit note": (
        """
Papeterie Solenne SAS
Avoir AV-2025-0005
Date de facture :         Origine :
16/11/2025                FA-2025-0010

Description                      Quantité       Prix unitaire          Prix
Cahiers retournés                -10                     4,50      -45,00 €
                                        Total hors taxes           -45,00 €
                                        Taxes                       -9,00 €
                                        Total                      -54,00 €
""",
        "invoice_number=AV-2025-0005; date=2025-11-16; currency=EUR; net=-45; tax=-9; total=-54",
    ),
    "australian": (
        """
TAX INVOICE                         Invoice Date         Wattle Print Pty Ltd
                                    5 Aug 2025           ABN 12 345 678 901
Corella Cafe                        Invoice Number
                                    INV-0231

Item                       Quantity        Unit Price        GST            Amount
Menus                      200.00               $1.10        10%           $220.00
                                           INCLUDES GST 10%                 $20.00
                                           TOTAL                           $220.00
""",
        "invoice_number=INV-0231; date=2025-08-05; seller=Wattle Print Pty Ltd; currency=AUD; tax=20; total=220",
    ),
    "two pages": (
        """
Netzwerk Oberau GmbH                                     Seite 1 von 2
Rechnung Nr. 88120 vom 30.04.2025
Leistung                          Anzahl           Preis           Betrag
Server                            2                49,00            98,00
Speicher                          1                12,00            12,00
Übertrag                                                           110,00
=
Netzwerk Oberau GmbH                                     Seite 2 von 2
Leistung                          Anzahl           Preis           Betrag
Übertrag                                                           110,00
Domain                            3                 5,00            15,00
Summe                                                              125,00
Umsatzsteuer 19 % auf 125,00                                        23,75
Summe EUR                                                          148,75
""",
        "invoice_number=88120; date=2025-04-30; currency=EUR; tax=23.75; total=148.75",
    ),
    "letter": (
        """
Lektorat Feldhaus                                      Kiel, den 2. Oktober 2025

Rechnung 17/2025

Für das Lektorat Ihres Jahresberichts berechne ich wie vereinbart ein Honorar.
Bitte überweisen Sie innerhalb von vierzehn Tagen den Rechnungsbetrag in Höhe von
850,00 Euro auf das unten genannte Konto.
Gemäß § 19 UStG wird keine Umsatzsteuer berechnet.
""",
        "invoice_number=17/2025; date=2025-10-02; currency=EUR; total=850",
    ),
    "till": (
        """
CORNER PANTRY LTD
RECEIPT NO: 004512
21/06/25 14:02
OAT MILK                             2.10
BREAD                                3.27
SUB TOTAL                            5.37
ROUNDING                            -0.02
TOTAL                               £5.35
CASH                                20.00
CHANGE                              14.65
VAT 20% INCLUDED                     0.35
""",
        "invoice_number=004512; date=2025-06-21; seller=CORNER PANTRY LTD; currency=GBP; total=5.35",
    ),
    "usage": (
        """
Nimbus Hosting, Inc.                            Invoice Summary
                                                Invoice Number:                   42100917
Account number:                                 Invoice Date:               August 3, 2025
290011223344                                    TOTAL AMOUNT DUE ON August 3, 2025   $4.11

This invoice is for the billing period July 1 - July 31, 2025
Charges                                                                              $4.11
Credits                                                                              $0.00
Tax *                                                                                $0.00
Total for this invoice                                                               $4.11
""",
        "invoice_number=42100917; date=2025-08-03; currency=USD; total=4.11; amount_due=4.11",
    ),
    "tax in a second currency": (
        """
Brightloom Ltd
INVOICE
No: BL-5521
Date: 14 March 2025
Payment due: 13 April 2025

Design work, March                                               $2,000.00
Net amount                                                       $2,000.00
VAT at 20%                                                         $400.00
Total payable                                                    $2,400.00
VAT in GBP                                                         £309.60
""",
        "invoice_number=BL-5521; date=2025-03-14; currency=USD; net=2000; tax=400; total=2400",
    ),
    "rounded at the till": (
        """
MEADOW MART SDN BHD
TAX INVOICE                 17/08/2025
TEA                                RM 4.15
SOAP                               RM 2.68
Total incl. GST 6%                 RM 6.83
Rounding                           RM 0.02
Total                              RM 6.85
""",
        "date=2025-08-17; currency=MYR; total=6.85",
    ),
    "correction": (
        """
Gartenbau Rehwinkel GmbH
Rechnungskorrektur      Nr. K-2025-09      vom      16.09.2025
Vorausgegangene Rechnung Nr. R-7765 vom 01.09.2025
Beträge in                  EUR
Zwischensumme                                        -200,00
abzgl. Treuerabatt          10%     von    -200,00     20,00
Summe netto                                          -180,00
Steuerbetrag                                          -34,20
Summe brutto (inkl. USt.)                            -214,20
""",
        "invoice_number=K-2025-09; date=2025-09-16; currency=EUR; net=-180; tax=-34.2; total=-214.2",
    ),
    "partly paid": (
        """
Rechnung
Rechnungsnummer        98 7654 3210 1234
Rechnungsdatum         14.05.2025
Gesamtsumme                              11.900,00 EUR
abzüglich Abschlagsrechnung Nr. AR-770   -5.950,00 EUR
Restzahlung                               5.950,00 EUR
Zahlbetrag bei 2% Skonto                  5.831,00 EUR
""",
        "invoice_number=98 7654 3210 1234; date=2025-05-14; total=11900; prepaid=5950; amount_due=5950",
    ),
    "unknown words": (
        """
Puutyö Kaarna Oy
Invoice 3301, 2025-09-01
Veroton hinta                                 410,00 €
Arvonlisävero 25,5 %                          104,55 €
Yhteensä                                      514,55 €
""",
        "invoice_number=3301; date=2025-09-01; currency=EUR",
    ),
}
