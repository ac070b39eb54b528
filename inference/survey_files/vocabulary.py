"""The words of survey files, in English, Vietnamese, Russian, Spanish, Portuguese and Indonesian."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from inference.survey_files.report import Role

Meaning = TypeVar("Meaning")

_WORD = re.compile(r"[^\W\d_]+|\d+")


def words_of(text: str) -> tuple[str, ...]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold().replace("đ", "d")
    return tuple(_WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter))))


def key_of(text: str) -> str:
    """The same for `Body weight`, `body_weight` and `BodyWeight`."""
    return "".join(words_of(text))


def _keys(phrases: str) -> frozenset[str]:
    return frozenset(map(key_of, phrases.split(",")))


def _meanings(phrases: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {key: meaning for meaning, listed in phrases.items() for key in _keys(listed)}


_ROLE_NAMES: dict[Role, str] = {
    "sex": """sex, gender, RIAGENDR, giới tính, giới, phái, пол, sexo, sexoa, género, jenis kelamin, kelamin,
        jk, sexe, geschlecht, male/female""",
    "age": "age, RIDAGEYR, how old, tuổi, độ tuổi, возраст, edad, edada, idade, umur, usia, alter",
    "height": """height, heights, heigth, hieght,
        ht, hgt, body height, stature, how tall, BMXHT, chiều cao, cao, рост, длина тела, estatura,
        altura, talla, tinggi, tinggi badan, tb, taille, größe""",
    "weight": """weight, weights, weigth,
        wieght, wt, wgt, mass, body weight, body mass, weigh, BMXWT, cân nặng, nặng, trọng lượng, вес, масса,
        peso, masa, massa, berat, berat badan, bb, poids, gewicht""",
    "height_units": "height unit, height units, unit of height, unidad de estatura, unidade de altura",
    "weight_units": "weight unit, weight units, unit of weight, unidad de peso, unidade de peso",
    "id": """id, SEQN, person id, respondent id, participant id, subject id, subj id, patient id, student id,
        case id, record id, user id, athlete id, pubid, pid, uid, identifier, id number, mã, mã số, ид,
        идентификатор, identificador, id responden""",
    "survey_weight": """survey weight, survey wt, sample weight, sample wt, sampling weight, svy weight,
        svy wt, weight survey, weight sample, survey weights, sample weights, sampling weights, sampwt,
        person weight, perwt, ponde, pweight, design weight, expansion factor, weighting factor, WTMEC2YR,
        WTMECPRP, trọng số,
        trọng số mẫu, quyền số, вес выборки, выборочный вес, весовой коэффициент, ponderador, ponderación,
        factor de expansión, factor expansión, factor de elevación, factor adulto, fexp, peso muestral,
        peso amostral, fator de expansão, bobot, bobot sampel, bobot survei, penimbang""",
    "stratum": "stratum, strata, stratum id, SDMVSTRA, tầng, страта, estrato, estrato amostral",
    "cluster": """psu, psu id, cluster, cluster id, primary sampling unit, SDMVPSU, cụm, кластер, upm, upa,
        conglomerado, klaster""",
    "pregnant": """pregnant, is pregnant, RIDEXPRG, mang thai, có thai, беременна, embarazada, grávida,
        gestante, hamil""",
}
ROLES = _meanings(_ROLE_NAMES)
# Names that give way to a plainer one: TB is also tuberculosis, and a record is not always a person.
SECOND_CHOICES = _keys("gender, género, ht, tb, bb, cao, nặng, talla, mã, id, uid, record id, case id")

# Headers that say what a 1 or a yes beneath them means.
SEX_FLAGS = _meanings({"male": "male, is male, sex male", "female": "female, is female, sex female"})

UNITS: dict[Role, dict[str, str]] = {
    "height": _meanings(
        {
            "cm": "cm, cms, centimeter, centimeters, centimetre, centimetres, centímetros, sentimeter, см",
            "m": "m, mt, mts, meter, meters, metre, metres, metro, metros, mét, м, метры, метрах",
            "mm": "mm, millimeters, millimetres, milímetros, мм",
            "in": "in, ins, inch, inches, pulgadas, polegadas, inci, дюймы",
            "ft": "ft, foot, feet, pies, pés, футы",
        }
    ),
    "weight": _meanings(
        {
            "kg": "kg, kgs, kilo, kilos, kilogram, kilograms, kilogramos, quilos, quilogramas, кг",
            "lb": "lb, lbs, pound, pounds, libras, фунты",
            "oz": "oz, ounce, ounces",
            "g": "g, gr, gram, grams, gramos, gramas, г, гр",
            "st": "st, stone, stones",
        }
    ),
    "age": _meanings(
        {
            "years": """y, yr, yrs, yo, year, years, years old, tuổi, năm, лет, год, года, годы, годах, г,
                años, año, tahun, thn, th, ans""",
            "months": "m, mo, mos, month, months, tháng, мес, месяцев, месяцы, месяцах, meses, bulan, bln",
            "days": "days, ngày, дней, дни, días, hari",
        }
    ),
}

# Words that leave a header's meaning as it is.
NEUTRAL_WORDS = _keys(
    """body, standing, measured, current, completed, your, what, is, are, you, do, the, of, in, respondent,
    participant, patient, biological, của bạn, của, bạn, тела, ваш, в, полных, corporal, en, em, de, su, seu,
    sua, medido, medida, cumplidos, dalam, anda, badan"""
)
# Words that turn it into another quantity, or somebody else's.
FOREIGN_WORDS = _keys(
    """group, grp, band, cat, category, class, range, z, zscore, sds, score, percentile, pct, ratio, index,
    bmi, for, birth, sitting, knee, waist, hip, fat, lean, muscle, bone, ideal, desired, target, goal, change,
    gain, loss, diff, mean, average, median, sd, mother, father, parent, partner, spouse, describe, status,
    flag, unit, units, nhóm, группа, индекс, средний, рождении, сидя, grupo, faixa,
    rango, índice, nacer, nascer, madre, padre, mãe, pai, kelompok, kategori, lahir, indeks"""
)

MALE_WORDS = _keys(
    """male, males, man, men, boy, boys, b, masculine, nam, trai, м, муж, мужской, мужчина, мужчины, мальчик,
    мальчики, юноша, h, hombre, hombres, varón, masculino, masc, niño, homem, homens, menino, l, lk,
    laki-laki, laki, lelaki, pria, homme, masculin, männlich"""
)
FEMALE_WORDS = _keys(
    """female, females, f, woman, women, w, girl, girls, feminine, nữ, gái, ж, жен, женский, женщина,
    женщины, девочка, девочки, девушка, mujer, mujeres, femenino, fem, niña, mulher, mulheres, feminino,
    menina, pr, perempuan, wanita, femme, féminin, weiblich"""
)
# Answers that are clear, but that no reference curve exists for.
OTHER_SEX_WORDS = _keys(
    """other, x, u, non-binary, nb, intersex, diverse, prefer not to say, prefer not to answer, khác, другое,
    другой, otro, no binario, outro, lainnya"""
)
YES_WORDS = _keys("1, yes, y, true, có, да, sí, sim, ya")
NO_WORDS = _keys("0, no, n, false, không, нет, não, tidak")

MISSING_WORDS = _keys(
    """, na, nan, null, none, nil, missing, unknown, unknow, refused, don't know, dk, not measured, nd, nr,
    ns, nc, ns/nc, ns/nr, s/d, sin dato, no sabe, não sabe, ignorado, không rõ, không biết, н/д, нет данных,
    tidak tahu, div/0, value, ref, num, name"""
)
SUMMARY_ROW = re.compile(
    r"\s*(grand total|sub-?total|totals?|totales|sum|suma|soma|mean|average|median|m[eé]dia|promedio|tổng"
    r"|sd|std|min|max|minimum|maximum|count|trung bình|итого|всего|среднее|jumlah|rata-rata)\b",
    re.IGNORECASE,
)


def is_missing(cell: str) -> bool:
    return key_of(cell) in MISSING_WORDS
