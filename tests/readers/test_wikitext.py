import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lmgeom.readers.wikitext import WikitextReader


def read(wikitext, language="en"):
    """Each sentence with its links written back as <text=entity>, and the counts of what was dropped."""
    dropped, sentences = Counter(), []
    for text, links in WikitextReader({}, language, dropped).passages(wikitext):
        for start, end, entity in reversed(links):
            text = f"{text[:start]}<{text[start:end]}={entity}>{text[end:]}"
        sentences.append(text)
    return sentences, dropped


@pytest.mark.parametrize(
    ("wikitext", "sentence"),
    [
        ("Two [[bus]]es met [[Paris_(god)#Myth|Paris]]'s.", "Two <buses=Bus> met <Paris=Paris (god)>'s."),
        ("Not San Diego but [[San Clemente|San]].", "Not San Diego but <San=San Clemente>."),
        ("😀é is not first. Then 😀 [[é]] came.", "Then 😀 <é=É> came."),
        ("It is&nbsp; [[AT&amp;T| ''the'' firm ]] &mdash; ok.", "It is <the firm=AT&T> — ok."),
        ("'''''Bold''''' and ''[[Time]]'''s and l''''eau'''.", "Bold and <Time=Time>'s and l'eau."),
        ("In ''[[Time]]'''s view it is.", "In <Time=Time>'s view it is."),
        ("It is [[Zoe\u0308]]'s cafe&#769; now.", "It is <Zoë=Zoë>'s café now."),
        ("A [[bus]]<nowiki/>es is\nno word.", "A <bus=Bus>es is no word."),
        ("It is<ref name=a/> so <ref>See [[B]]. {{c}}</ref>, <!-- [[x]] -->then.", "It is so, then."),
        ("It is so,<ref>a</ref>then <ref>b</ref>.", "It is so, then."),
        ("{{Infobox|a={{b|[[C]]}}\n|d=E is a good value.\n}}It is so here.{{fact}}", "It is so here."),
        ("{|\n|\n{|\n|a\n|}\nA cell is not prose.\n|}\nIt is so here.", "It is so here."),
        ("<table><tr><td>\nA cell is not prose.\n</table>It is so here.", "It is so here."),
        ("[[File:a.jpg|thumb|A [[cat]] on a mat. It sits on it.]] It is so here.", "It is so here."),
        ("[[File:a.jpg|A [[cat. It sits on it. So it goes on.\nIt is so here.", "It is so here."),
        ("<gallery>\nA cat on a mat.\n</gallery>\nIt is so here.__TOC__", "It is so here."),
        ("It is so here.\n[[Category:A|b]]\n[[zh-min-nan:C]]\n<!-- It is never closed.", "It is so here."),
        ("See [http://example.org the site] now.[http://example.org][3]", "See the site now."),
        ("A [[wikt:cat|cat]] in [[:Category:B|b]] or [[#C|c]].", "A cat in b or c."),
        ("We saw the [[CSI: Miami]] show.", "We saw the <CSI: Miami=CSI: Miami> show."),
        ("The 2<sup>nd</sup> is 10<sup>-6</sup> <b>H<sub>2</sub>O</b>.", "The 2nd is 10⁻⁶ H₂O."),
    ],
)
def test_markup(wikitext, sentence):
    assert read(wikitext)[0] == [sentence]


@pytest.mark.parametrize(
    ("wikitext", "reason"),
    [
        ("== It is a heading. ==", "line: heading"),
        ("* It is a [[list]] item.", "line: list"),
        (" It is program text.", "line: preformatted"),
        ("{|\n|It is a cell.\n|}", "block: table or HTML list"),
        ("It is {{convert|5|furlong}} long here.", "sentence: holds a template or formula"),
        ("It cost us ${{formatnum:{{#expr:5}}}} million.", "sentence: holds a template or formula"),
        ("{{Since|2010}}, it is so here.", "sentence: holds a template or formula"),
        ("It is <math>x^{{2}</math> in all.", "sentence: holds a template or formula"),
        ("It is [[never closed here.", "sentence: leftover markup"),
        ("Type <nowiki>[[a]]</nowiki> to link it.", "sentence: leftover markup"),
        ("They are as follows:", "sentence: fragment"),
        ("Belien, Paul.", "sentence: fragment"),
        ("It is" + " so" * 400 + ".", "sentence: too long"),
    ],
)
def test_dropped_text_is_counted(wikitext, reason):
    assert read(wikitext) == ([], {reason: 1})


@pytest.mark.parametrize(
    ("language", "wikitext", "sentence"),
    [
        (
            "ja",
            "彼は1920年に生まれ、{{仮リンク|エルム大学|en|Elm}}で[[物理学]]を学んだ。",
            "彼は1920年に生まれ、<エルム大学=エルム大学>で<物理学=物理学>を学んだ。",
        ),
        (
            "ja",
            "{{読み仮名|{{lang|en|[[A|B]]}}|ビー}}は{{en|tea}}である{{Sfn|x}}。",
            "<B=A>（ビー）はteaである。",
        ),
        (
            "ja",
            "それは{{要出典範囲|date=2022年|古い説}}である{{要出典|date=2022年}}。",
            "それは古い説である。",
        ),
        ("en", "Its work{{snd}} according to him{{mdash}}is good.", "Its work – according to him—is good."),
        (
            "en",
            "{{ill|Jo Ek|sv|lt=Ek}} met {{ill|de|Al Fry}} in Hawai{{okina}}i.",
            "<Ek=Jo Ek> met <Al Fry=Al Fry> in Hawaiʻi.",
        ),
        ("en", "{{nowrap|1=Old '''Town'''}} [[Oslo]] is{{nbsp}}here.", "Old Town <Oslo=Oslo> is here."),
        ("en", "It is {{convert|5|-|7|km2|sqmi}} by {{cvt|6|ft|2|in|m}}.", "It is 5–7 km² by 6 ft 2 in."),
        ("en", "{{As of|2010}}, it had {{formatnum:1200}} m{{sup|2}}.", "As of 2010, it had 1200 m²."),
        ("en", "It is so {{Citation_needed|date=May}} here{{ref|a}}.", "It is so here."),
        ("en", "{{Notice}}\nIt is so here.{{unknown}}\n{{Stub}}", "It is so here."),
        (
            "fr",
            "Né le {{date de naissance|01|5|1931|à Paris}}, il part en {{Date||Mars|1950}}.",
            "Né le 1er mai 1931, il part en mars 1950.",
        ),
        (
            "fr",
            "Elle couvre {{unité|10.5|km|2}} et compte {{nombre|300|habitants}}.",
            "Elle couvre 10,5 km² et compte 300 habitants.",
        ),
        (
            "fr",
            "Du {{s-|I}} au {{XIXe siècle}}, le {{1er}} et le 2{{e}}.",
            "Du Ier siècle au XIXe siècle, le 1er et le 2e.",
        ),
        (
            "fr",
            "Il dit {{citation|{{langue|en|no}}}}<ref>a</ref>{{,}}<ref>b</ref> au {{-s|V|e}}",
            "Il dit « no » au Ve siècle av. J.-C.",
        ),
    ],
)
def test_common_templates_are_expanded(language, wikitext, sentence):
    assert read(wikitext, language) == ([sentence], {})


@pytest.mark.parametrize(
    ("language", "holed"),
    [
        ("en", "Its work{{x}} according to him is good."),
        ("en", "{{x}} [[Oslo]] was then the capital."),
        ("en", "{{x}} Smith was then the mayor."),
        ("en", "The capital was then, {{x}}."),
        ("en", "It was in the U.S.{{x}} and in Canada."),
        ("en", "He then met\n{{x}}\nSmith at the old house."),
        ("en", "It is {{nowrap|so {{x}}}} in this place."),
        ("en", "It is a {{convert|5|km|mi|adj=mid|-long}} road."),
        ("fr", "Il vécut au XIX{{x}} siècle."),
        ("nl", "Hij woonde toen in het mooie,{{GR}} bij zee."),
        ("ja", "彼は1920年に生まれ、{{x}}で物理学を学んだ。"),
        ("ja", "{{x}}はその後に影響を与えた。"),
        ("zh", "他出生于北京，{{x}}毕业后任教。"),
    ],
)
def test_an_unknown_template_costs_its_sentence_and_no_other(language, holed):
    whole = "これは完全な文である。" if language in ("ja", "zh") else "It is so here. "
    dropped = {"sentence: holds a template or formula": 1}
    assert read(whole + holed, language) == ([whole.strip()], dropped)
    assert read(holed, language) == ([], dropped)


def test_deeply_nested_templates_are_dropped():
    assert read("It is " + "{{nowrap|" * 3000 + "so" + "}}" * 3000 + " here.")[0] == []


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Then A. A. Milne went to St. Louis.", "Dr. Who met the U.S. Army, e.g. Patton."]),
        ("en", ["It ended World War I.", "The cost was 3.5 million.", '"Is it so, then?" he asked.']),
        ("en", ['He said "it is so."', "Nobody (not one. Not two) agreed with him."]),
        ("en", ["We saw [[Hello. Goodbye! Now]] in [[Washington, D.C.]]", "It was [[World War I]]."]),
        ("de", ["Er kam am 3. Oktober 1990.", "Sie sah z. B. Berlin."]),
        ("ru", ["Это написал А. С. Пушкин.", "Он жил в [[Москва|Москве]]."]),
        ("ja", ["[[東京]]は「首都。」である。", "人口が最も多い。"]),
        ("hi", ["यह एक बड़ा शहर है।", "वह एक छोटा गाँव है।"]),
    ],
)
def test_sentence_boundaries(language, sentences):
    found, dropped = read(("" if language == "ja" else " ").join(sentences), language)
    assert found == [whole for sentence in sentences for whole in read(sentence, language)[0]]
    assert len(found) == len(sentences)
    assert not dropped


MARKUP = [
    *("[[", "]]", "[", "]", "{{", "}}", "\n{|", "\n|}", "|", "''", "'''", "<", ">", "(", ")", "&", "&#2;"),
    *("<ref>", "</ref>", "<ref ", "<ref/> ", "<!--", "-->", "<b ", "<sup>", "</sup>", "<nowiki>", "<table>"),
    *("[[File:a|", "[[File:a|[[b]]\n", "[http://a", "[[a:", "{{a}} ", "{{a}}"),
    *("{{lang|a|", "{{ill|", "A. ", ". ", "。", " ", "\n"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*MARKUP, *["[[Oslo|OSLO]]", "[[Rome| ROME ]]"] * 8]), max_size=12))
def test_spans_survive_any_markup(pieces):
    wikitext = f"It is [[Oslo|OSLO]] here {''.join(pieces)} and so on. Now [[Rome|ROME]] is here."
    for text, links in WikitextReader({}, "en", Counter()).passages(wikitext):
        assert text.isprintable()
        assert text == " ".join(text.split())
        for start, end, entity in links:
            assert entity not in ("Oslo", "Rome") or text[start:end].rstrip("a") == entity.upper()


@pytest.mark.parametrize("piece", MARKUP)
def test_unbalanced_markup_takes_linear_time(piece):
    started = time.process_time()
    sentences, _ = read("It is so here.\n\nThen " + piece * 30_000 + "」x")
    assert time.process_time() - started < 2
    assert sentences[0] == "It is so here."
