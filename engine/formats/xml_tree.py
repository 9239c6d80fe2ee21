"""XML as a tree of elements that know their line. Entities are refused."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import ParseError
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr

_ELEMENTS = 10 * limits.VARIABLES


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    text: str = ""  # all that stands directly inside it

    def error(self, cause: str, mend: str = "") -> InputError:
        return InputError(cause, line=self.line, mend=mend)

    def unsupported(self, mend: str = "") -> InputError:
        name = f' "{self.attributes["name"]}"' if "name" in self.attributes else ""
        return self.error(tr("<{tag}>{name} is not supported here", tag=self.tag, name=name), mend)

    def required(self, attribute: str) -> str:
        if not self.attributes.get(attribute, "").strip():
            raise self.error(tr('<{tag}> has no "{attribute}"', tag=self.tag, attribute=attribute))
        return self.attributes[attribute]


class _Builder:
    def __init__(self) -> None:
        self.reader = DefusedXMLParser(target=self, forbid_dtd=True)
        self.expat = self.reader.parser
        self.open: list[tuple[Element, list[str]]] = [(Element("", {}, 0), [])]
        self.count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.count += 1
        limits.within(self.count, _ELEMENTS, tr("XML elements"))
        element = Element(tag.rpartition("}")[2], attributes, self.expat.CurrentLineNumber)
        self.open[-1][0].children.append(element)
        self.open.append((element, []))

    def data(self, text: str) -> None:
        self.open[-1][1].append(text)

    def end(self, _tag: str) -> None:
        element, pieces = self.open.pop()
        element.text = "".join(pieces)

    def close(self) -> None:
        """The parser calls this."""


def parse_xml(data: bytes) -> Element:
    builder = _Builder()
    try:
        builder.reader.feed(data)
        builder.reader.close()
    except InputError as error:
        raise error.at(line=builder.expat.CurrentLineNumber) from None
    except DefusedXmlException:
        line = builder.expat.CurrentLineNumber
        mend = tr("Remove it, and write the entities' text out.")
        raise InputError(tr("a DOCTYPE and its XML entities are not allowed"), line=line, mend=mend) from None
    except ParseError as error:
        reason = expat.ErrorString(error.code)
        cut_off = reason in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)
        cause = (
            tr("the file ends before its XML does")
            if cut_off
            else tr("this is not well-formed XML: {reason}", reason=reason)
        )
        line = getattr(error, "lineno", None) or error.position[0]
        raise InputError(cause, line=line, mend=tr("Is it cut off?") if cut_off else "") from None
    except (LookupError, ValueError):
        raise InputError(
            tr("this XML file's encoding is not supported"), mend=tr("Save it as UTF-8.")
        ) from None
    return builder.open[0][0].children[0]
