"""How a mention refers: by a name, a description or a pronoun. A date is told apart too, being no entity."""

import re

NAME, DESCRIPTION, PRONOUN, DATE = "name", "description", "pronoun", "date"
MEASURED = (NAME, DESCRIPTION, PRONOUN)  # by default
DATE_TYPES = frozenset({"date", "datetime", "time"})  # as gold corpora call them

# Personal and possessive pronouns: English, German, French, Spanish, Russian, Japanese and Chinese.
_PRONOUNS = frozenset(
    re.findall(
        r"\w+",
        """i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her
        hers herself it its itself they them their theirs themselves who whom whose which this that
        ich mich mir wir uns er ihn ihm sie es ihnen sein seine seinem seinen seiner seines ihr ihre ihrem
        ihren ihrer ihres je nous vous il ils elle elles lui eux son sa ses leur leurs yo él ella ellos ellas
        su sus я мы он она оно они его её ее их ему ей им него неё них
        私 彼 彼女 彼ら 彼女ら それ これ 我 我们 他 她 它 他们 她们 它们 他們 她們 它們 其""",
    )
)
_MONTHS = (
    "january february march april may june july august september october november december "
    "januar februar märz mai juni juli oktober dezember "
    "janvier février mars avril juin juillet août septembre octobre novembre décembre "
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre "
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
).replace(" ", "|")
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:(?:ad|as\ of)\ )?\d{1,4}"
_BEFORE_CHRIST = r"bce?|ad|ce|[vn]\. chr\.|(?:av|ap|apr)\. j\.-c\.|[ad]\. c\.|до н\. э\."
_ERAS = "紀元前|西暦|公元前?|前|明治|大正|昭和|平成|令和"
_MAY_BE_A_DATE = re.compile(r"[\d元]|[IVX]e?r? [sв]|^Siglo")  # a quick look, since every link is asked
_DATE = re.compile(
    rf"""(?:{_YEAR}(?:s|er|\ год|-е\ годы)?|années\ \d+|años\ \d+
        |(?:{_MONTHS})\ (?:{_DAY}(?:,?\ {_YEAR})?|(?:de\ )?{_YEAR})
        |{_DAY}\ (?:de\ )?(?:{_MONTHS})(?:\ (?:de\ )?{_YEAR})?
        |{_DAY}\ (?:century|millennium|jahrhundert)|[ivx]+(?:er?\ siècle|\ век)|siglo\ [ivx]+
    )(?:\ \(decade\))?(?:\ (?:{_BEFORE_CHRIST.replace(" ", r"[ ]")}))?
    |(?:{_ERAS})?(?:(?:\d+|元)(?:年[代度]?|世[紀纪]|千年紀|月|日|년대?|세기|월|일)\ ?)+(?:\(旧暦\))?""",
    re.VERBOSE,
)


def is_date(title: str) -> bool:
    """Whether a Wikipedia title is that of a day, month, year, decade or century."""
    return _MAY_BE_A_DATE.search(title) is not None and _DATE.fullmatch(title.lower()) is not None


def is_pronoun(mention: str, entity: str) -> bool:
    """For a source with no parts of speech. `US` is none, nor is a word of the entity's own name."""
    word = mention.lower()
    is_acronym = len(mention) > 1 and mention.isupper()
    return word in _PRONOUNS and not is_acronym and word not in re.findall(r"[^\W_]+", entity.lower())
