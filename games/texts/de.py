SECTION = "Der Quadrant, auf dessen Ortsfeldern das Plättchen {title} liegt."

TEXTS = {
    "grass": ("Gras", "Bebaubares Land."),
    "canyon": ("Canyon", "Bebaubares Land."),
    "desert": ("Wüste", "Bebaubares Land."),
    "flower": ("Blumenwiese", "Bebaubares Land."),
    "forest": ("Wald", "Bebaubares Land."),
    "water": ("Wasser", "Nur der Hafen bringt eine Siedlung hierher."),
    "mountain": ("Gebirge", "Hier steht nie eine Siedlung."),
    "castle": ("Burg", "Sie bringt allen Gold, die eine Siedlung daneben haben."),
    "location": ("Ort", "Die ersten beiden, die daneben siedeln, nehmen je ein Plättchen."),
    "oracle": (
        "Orakel",
        "Baue eine Siedlung auf dem Gelände deiner Karte, wenn möglich angrenzend.",
    ),
    "farm": ("Farm", "Baue eine Siedlung auf Gras, wenn möglich angrenzend."),
    "oasis": ("Oase", "Baue eine Siedlung in der Wüste, wenn möglich angrenzend."),
    "tower": ("Turm", "Baue eine Siedlung auf Land am Spielfeldrand, wenn möglich angrenzend."),
    "tavern": (
        "Taverne",
        "Verlängere eine gerade Linie aus mindestens drei deiner Siedlungen um eine.",
    ),
    "barn": (
        "Scheune",
        "Versetze eine deiner Siedlungen auf das Gelände deiner Karte, wenn möglich angrenzend.",
    ),
    "harbor": ("Hafen", "Versetze eine deiner Siedlungen aufs Wasser, wenn möglich angrenzend."),
    "paddock": (
        "Koppel",
        "Springe mit einer deiner Siedlungen zwei Felder geradeaus auf freies Land.",
    ),
    "fishermen": ("Fischer", "1 Gold für jede deiner Siedlungen am Wasser, aber nicht darauf."),
    "miners": ("Bergleute", "1 Gold für jede deiner Siedlungen an einem Gebirge."),
    "workers": ("Arbeiter", "1 Gold für jede deiner Siedlungen an einer Burg oder einem Ort."),
    "merchants": (
        "Händler",
        "4 Gold je Burg oder Ort, wenn eines deiner Gebiete mehrere davon verbindet.",
    ),
    "discoverers": ("Entdecker", "1 Gold für jede Reihe, in der eine deiner Siedlungen steht."),
    "knights": ("Ritter", "2 Gold für jede deiner Siedlungen in deiner vollsten Reihe."),
    "hermits": (
        "Einsiedler",
        "1 Gold für jedes deiner Gebiete. Auch eine einzelne Siedlung zählt.",
    ),
    "citizens": ("Bürger", "1 Gold für je zwei Siedlungen in deinem größten Gebiet."),
    "farmers": (
        "Bauern",
        "3 Gold für jede deiner Siedlungen im Quadranten, in dem du am wenigsten hast.",
    ),
    "lords": (
        "Lords",
        "In jedem Quadranten 12 Gold für die meisten Siedlungen und 6 für die zweitmeisten.",
    ),
    "sovereigns": ("Herrscher", "12 Gold für das größte Gebiet auf dem Spielfeld."),
    "castles": ("Burgen", "3 Gold für jede Burg, an der mindestens eine deiner Siedlungen steht."),
    "random": ("Zufällig", "Wählt irgendeinen erlaubten Zug."),
    "easy": ("Leicht", "Wählt den Zug, der gerade am meisten Gold bringt."),
    "medium": ("Mittel", "Achtet auch auf Plättchen, unberührtes Gelände und die Zielkarten."),
    "hard": ("Schwer", "Plant den ganzen Zug, samt Plättchen."),
    "expert": ("Experte", "Zählt auch Karten, plant den nächsten Zug und stört die anderen."),
}
