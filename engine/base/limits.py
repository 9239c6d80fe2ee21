"""The stated limits on input; docs/limits.md lists them for users."""

from engine.base.errors import InputError
from engine.base.messages import tr

KNOWLEDGE_BASE_BYTES = 32 * 2**20
TABLE_FILE_BYTES = 256 * 2**20
TABLE_FILE_CELLS = 120_000_000
WORKBOOK_CELLS = 10_000_000
COLUMNS = 20_000
VARIABLES = 200_000
VALUES_PER_VARIABLE = 100_000
VALUES = 1_000_000
RULE_TABLE_ROWS = 1_000_000
RULE_NESTING = 100
COMPUTED_DEPTH = 30
FORMULA_SIZE = 20_000
GRID_CELLS = 10_000
TEXT_LENGTH = 500
GROUP_NESTING = 100
NUMBER_DIGITS = 28
ARITHMETIC_EXPANSION = 2_000_000
IMPORT_DEPTH = 20
IMPORTS = 2_000
COMPONENTS = 200
COUNT = 1_000
USUAL_BOUND = 3  # instances, where an imported model allows any number
INSTANCES = 10_000
QUANTITY = 1_000_000
VALIDITY_DAYS = 3650
REQUIREMENTS = 50_000
POSITIONS = 2_000
PUBLISHED_BYTES = 512 * 2**20  # unpacked
PUBLISHED_FILES = 5_000
LOGO_BYTES = 20 * 2**20
LOGO_PIXELS = 50_000_000


def within(amount: int, limit: int, what: str, mend: str = "") -> None:
    if amount > limit:
        raise InputError(
            tr("more than {limit:,} {what}, which is Kitwright's limit", limit=limit, what=what), mend=mend
        )
