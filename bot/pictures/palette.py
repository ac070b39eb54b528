"""The colours of every picture. Those that meet differ in lightness, so none needs colour vision.

Blue is the population and orange is the person. There is no red or green: no weight is good or bad.
"""

Colour = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
WASH: Colour = (243, 246, 249)
GRID: Colour = (225, 230, 236)
RULE: Colour = (160, 171, 183)
MUTED: Colour = (84, 97, 112)
INK: Colour = (22, 33, 46)

PALE_BLUE: Colour = (219, 233, 246)
LIGHT_BLUE: Colour = (182, 210, 236)
MID_BLUE: Colour = (134, 178, 220)
BLUE: Colour = (52, 116, 178)
DARK_BLUE: Colour = (20, 66, 114)

PALE_ORANGE: Colour = (253, 220, 180)
ORANGE: Colour = (238, 129, 30)
