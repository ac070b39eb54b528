"""The one line on health. It informs, and never tells anyone what to weigh."""

import numpy as np
from markupsafe import Markup

from bot.language import Language, translatable
from bot.person import Person
from inference.body import ADULT_AGE

WHO_HEALTHY_BMI = (18.5, 25.0)
# WHO's severe thinness: a BMI under 16 in adults, and three standard deviations below the median in
# children, which is near 12 until the age of nine and then climbs to the adult line.
_DANGER_AGES, _DANGER_BMIS = (9, ADULT_AGE), (12.3, 16.0)


def bmi_sentence(lang: Language, person: Person) -> Markup:
    if not person.is_adult:
        return lang.say("Children grow at their own pace, and one measurement says little about health.")
    bmi = round(person.bmi, 1)  # so that the words agree with the figure shown
    if bmi < WHO_HEALTHY_BMI[0]:
        message = translatable(
            "Typical is not the same as healthy: BMI {bmi} is below the WHO's healthy range."
        )
    elif bmi < WHO_HEALTHY_BMI[1]:
        message = translatable(
            "Typical is not the same as healthy: BMI {bmi} is inside the WHO's healthy range."
        )
    else:
        message = translatable(
            "Typical is not the same as healthy: BMI {bmi} is above the WHO's healthy range."
        )
    return lang.say(message, bmi=lang.number(bmi, 1))


def doctor_sentence(lang: Language, person: Person) -> Markup | None:
    if person.bmi >= np.interp(person.age, _DANGER_AGES, _DANGER_BMIS):
        return None
    return lang.say("This weight is very low for this height, so it would be good to see a doctor soon.")
