"""A fit that waits in the queue, and the note by which a survey can come as two files."""

import msgspec

from bot.errors import UserError
from bot.incoming import Attachment
from bot.language import translatable
from bot.refit.order import Order

# One lane for all admins, so that only one fit at a time takes memory and CPU.
FIT_LANE = "fit"
MAX_WAITING_FITS = 5
MAX_FILE_BYTES = 20 * 2**20
LAST_FILE_SECONDS = 3600

FILE_TOO_LARGE = translatable(
    "That file is too large: Telegram lets a bot download only 20 MB. Send it as a ZIP, or with only the "
    "needed columns, or run <code>weighin fit</code> in the terminal."
)


class SentFile(msgspec.Struct, frozen=True):
    attachment: Attachment
    order: Order | None  # None if it came without /refit

    def may_be_for(self, population: str) -> bool:
        return self.order is None or self.order.population == population


class FitRequest(msgspec.Struct, frozen=True, tag=True):
    admin_id: int  # also the id of their private chat
    language: str
    order: Order
    attachment: Attachment | None = None
    partner: SentFile | None = None  # used only if `attachment` turns out to be half of a survey


class LastFile(msgspec.Struct, frozen=True):
    """A note of the file that an admin sent last. It holds Telegram's id for the file, not its rows."""

    file: SentFile
    partner: SentFile | None = None
    awaits_partner: bool = False

    def partner_for(self, attachment: Attachment, population: str) -> SentFile | None:
        """A file that is sent again, corrected or with new settings, keeps the partner that it had."""
        previous = self.file.attachment
        is_resent = (previous.name or previous.file_id) == (attachment.name or attachment.file_id)
        other = self.partner if is_resent else self.file
        return other if other and other.may_be_for(population) else None


def check_size(size_bytes: int | None) -> None:
    if size_bytes and size_bytes > MAX_FILE_BYTES:
        raise UserError(FILE_TOO_LARGE)
