"""A text that the modeller gave in several languages."""

from collections.abc import Callable, Mapping

from engine.base.messages import spoken


class Multilingual(str):
    """As a string, it is in the language that was spoken when it was read."""

    versions: Mapping[str, str]

    @classmethod
    def of(cls, versions: Mapping[str, str]) -> "Multilingual":
        text = cls(versions[language_among(versions)])
        text.versions = versions
        return text


def language_among(versions: Mapping[str, object]) -> str:
    """The one that is spoken, or else the first."""
    return spoken().language if spoken().language in versions else next(iter(versions))


def in_language(text: str) -> str:
    """In the language that is spoken now."""
    return text.versions[language_among(text.versions)] if isinstance(text, Multilingual) else text


def combined(join: Callable[..., str], *texts: str) -> str:
    """What `join` makes of the texts, in each language that any of them has."""
    given = [text.versions if isinstance(text, Multilingual) else {"": text} for text in texts]
    versions = {
        language: join(*(each.get(language, next(iter(each.values()))) for each in given))
        for language in dict.fromkeys(language for each in given for language in each if language)
    }
    return Multilingual.of(versions) if versions else join(*texts)
