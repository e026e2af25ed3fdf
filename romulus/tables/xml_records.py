"""Read XML feeds, one record in memory at a time."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits, trees
from romulus.tables.rows import Expectation, Row, Table
from romulus.tables.text import Text

SAMPLE_CHARACTERS = 500_000
# XML forbids these, yet feeds hold them, pasted from word processors.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
# What templates leave unescaped: "Durand & Fils", "&eacute;", "< 2 ans", "<br>". CDATA is matched to be left alone.
_UNESCAPED = r"(?s)<!\[CDATA\[.*?]]>|&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,32};)?|<(?=[\s\d=])"
_VOID_TAGS = ("BR", "Br", "hr", "HR", "img", "IMG")  # like "br", unless the feed has a field of that name
_FEED_ITEMS = {"rss": ("channel", "item"), "RDF": ("item",), "feed": ("entry",), "source": ("job",)}
_ABOUT_THE_FEED = {"channel", "image", "author", "link", "category", "generator"}
# Elsewhere the namespace is dropped, but "media:title" names a picture and not the item.
_PREFIXES = {"{http://purl.org/rss/1.0/modules/content/": "content:", "{http://search.yahoo.com/mrss/": "media:"}
_HTML_TAGS = {"p", "br", "div", "ul", "ol", "li", "b", "strong", "em", "i", "span", "h1", "h2", "h3"}
# These could name a field, so they are markup only beside text.
_TEXT_TAGS = {*_HTML_TAGS, "a", "u", "s", "sup", "sub", "font", "small", "big", "mark", "abbr", "center", "blockquote"}
_TEXT_TAGS |= {"hr", "img", "h4", "h5", "h6", "table", "tr", "td", "th"}
_WORD = re.compile(r"\w")
_NAMED_BY_ATTRIBUTE = {"field", "column", "property", "attribute", "champ"}


class _Source:
    """Feeds the parser, and counts what it has swallowed since the last record.

    Stray characters are escaped on the way, since a recovering parser (lxml) drops them, and every "&amp;" after them.
    """

    def __init__(self, text: Text) -> None:
        head = text.head()
        fields = {*re.findall(r"</(\w+)", head), *re.findall(r"<(\w+)", head)[:1]}
        void = "|".join(["br", *(tag for tag in _VOID_TAGS if tag not in fields)])
        self.unescaped = re.compile(rf"{_UNESCAPED}|</?({void})(?:\s[^<>]*)?(?<!/)>")
        text.rewind()
        self.text = text
        self.held = text.read(1000).lstrip()
        self.pending = 0

    def read(self, size: int) -> str:
        block, end = self.held, 0
        while not end and (more := self.text.read(max(size, self.pending, len(block)))):
            block += more
            limits.check_row_length(self.pending + len(block))
            # Stop after a tag, and before a CDATA section that is still open.
            still_open = block.find("<![CDATA[", block.rfind("]]>") + 1)
            end = still_open if still_open >= 0 else block.rfind(">") + 1
        end = end or len(block)
        self.held, self.pending = block[end:], self.pending + end
        limits.check_row_length(self.pending)
        return _CONTROLS.sub(" ", self.unescaped.sub(_escaped, block[:end]))


def _escaped(found: re.Match[str]) -> str:
    text = found[0]
    return text if text.startswith("<![") else f"<{found[1]}/>" if found[1] else escape(unescape(text))


def read_xml(text: Text, expected: Expectation) -> Table:
    return Table(_rows(text, expected))


def _rows(text: Text, expected: Expectation) -> Iterator[Row]:
    try:
        path = _path_of_records(_beginning(text), expected)
        for number, record in enumerate(_elements_at(text, path), 1):
            value = _value(record)
            if value:
                whole = value if isinstance(value, dict) else {_name(record): value}
                yield Row(number, trees.flatten(whole), record=whole if expected.nested else None)
    except DefusedXmlException:
        raise UserError(_("The XML declares entities, which are refused for safety.")) from None
    except ParseError as error:
        line, column = error.position  # the parser's own words are English only
        message = _("The XML is damaged at line %(line)d, column %(column)d.")
        raise UserError(message % {"line": line, "column": column + 1}) from None
    except RecursionError:
        raise limits.too_deep() from None


def _path_of_records(root: Element, expected: Expectation) -> trees.Path:
    """A feed's own title is no record, even when it lists nothing."""
    path, name = trees.find_records([_value(root)], expected), _name(root)
    if items := _FEED_ITEMS.get(name):
        listed = root.find("/".join(f"{{*}}{tag}" for tag in items)) is not None
        return items if listed or _ABOUT_THE_FEED.issuperset(path) else path
    is_bare_list = not path and name.lower() in trees.LISTS and not any(map(len, root))
    if is_bare_list and len({child.tag for child in root}) == 1 < len(root):
        return (_name(root[0]),)
    return ("item",) if is_bare_list else path


def _beginning(text: Text) -> Element:
    source = _Source(text)
    events = iterparse(source, ("start",))
    _event, root = next(events)
    for _event in events:
        if source.pending > SAMPLE_CHARACTERS:
            break
    return root


def _elements_at(text: Text, path: trees.Path) -> Iterator[Element]:
    source = _Source(text)
    ancestors: list[Element] = []
    for event, element in iterparse(source, ("start", "end")):
        if event == "start":
            ancestors.append(element)
            limits.check_nesting(len(ancestors))
            continue
        depth = len(ancestors) - 1
        if depth == len(path) and tuple(map(_name, ancestors[1:])) == path:
            yield element
        ancestors.pop()
        if 0 < depth <= len(path):
            ancestors[-1].remove(element)
            source.pending = 0


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _name(element: Element) -> str:
    namespace, _brace, tag = element.tag.rpartition("}")
    tag = _PREFIXES.get(namespace, "") + tag
    return element.get("name", tag) if tag in _NAMED_BY_ATTRIBUTE else tag


def _value(element: Element) -> Any:
    """The element as JSON would have it: text, or an object whose repeated children are lists."""
    if any(_local(child.tag) in _HTML_TAGS for child in element):
        return _inner_html(element)
    if len(element) and _is_marked_up(element):
        return f"<span>{_inner_html(element)}</span>"  # rare tags alone would not be taken for HTML
    text = (element.text or "").strip()
    value: dict[str, Any] = {_local(name): content for name, content in element.items()}
    if not value and not len(element):
        return text
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(_name(child), []).append(_value(child))
    value |= {name: items if len(items) > 1 else items[0] for name, items in children.items()}
    return value | {trees.OWN_TEXT: text} if text else value


def _is_marked_up(element: Element) -> bool:
    """Whether its children are part of a text, rather than fields."""
    follows = any(_WORD.search(child.tail or "") for child in element)
    if unknown := {_local(child.tag).lower() for child in element} - _TEXT_TAGS:
        # One unknown tag amid text is a highlight. Several are fields.
        return follows and len(unknown) == 1 and not any(map(len, element))
    return follows or bool(_WORD.search(element.text or ""))


def _inner_html(element: Element) -> str:
    parts = [escape(element.text or "")]
    for child in element:
        tag = _local(child.tag)
        parts += [f"<{tag}>", _inner_html(child), "" if tag.lower() == "br" else f"</{tag}>", escape(child.tail or "")]
    return "".join(parts)
