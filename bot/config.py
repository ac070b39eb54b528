"""Settings, from the environment."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs
from msgspec import Meta

from bot.errors import UserError
from bot.language import translatable

MIN_KEY_LENGTH = 32

_Address = Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*$")]
_EXPECTED = {
    "TELEGRAM_API_URL": translatable("{name} must be an address that starts with http:// or https://."),
    "WEBHOOK_URL": translatable("{name} must be an address that starts with http:// or https://."),
    "WEIGHIN_NHANES_URL": translatable("{name} must be an address that starts with http:// or https://."),
    "PORT": translatable("{name} must be a number from 1 to 65535."),
    "DATABASE_URL": translatable("{name} must be a PostgreSQL address: postgres://user:password@host/name."),
    "WEIGHIN_SECRET_KEY": translatable("{name} must be at least 32 characters long."),
    "WEIGHIN_ADMINS": translatable("{name} must be numeric Telegram user ids, separated by commas."),
    "WEIGHIN_LOG_LEVEL": translatable("{name} must be DEBUG, INFO, WARNING or ERROR."),
}


class Config(msgspec.Struct, frozen=True, rename=str.upper):
    telegram_bot_token: str | None = None
    telegram_api_url: _Address = "https://api.telegram.org"
    webhook_url: _Address | None = None
    port: Annotated[int, Meta(ge=1, le=65_535)] | None = None
    database_url: Annotated[str, Meta(pattern=r"^postgres(ql)?(\+\w+)?://")] | None = None
    weighin_data_dir: str | None = None
    weighin_secret_key: Annotated[str, Meta(min_length=MIN_KEY_LENGTH)] | None = None
    weighin_admins: Annotated[str, Meta(pattern=r"^[0-9,\s]*$")] = ""
    weighin_log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    weighin_nhanes_url: _Address = "https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public"
    dyno: str | None = None  # set by Heroku

    @classmethod
    def from_environment(cls) -> "Config":
        given = {name: value.strip() for name, value in os.environ.items() if value.strip()}
        try:
            return msgspec.convert(given, cls, strict=False)
        except msgspec.ValidationError as error:
            name = next(name for name in _EXPECTED if str(error).endswith(f"$.{name}`"))
            raise UserError(_EXPECTED[name], name=name) from None

    @property
    def admin_ids(self) -> frozenset[int]:
        return frozenset(map(int, self.weighin_admins.replace(",", " ").split()))

    @property
    def database_location(self) -> Path | str:
        folder = self.weighin_data_dir or platformdirs.user_data_dir("weighin")
        return self.database_url or Path(folder).expanduser() / "weighin.db"

    @property
    def key_file(self) -> Path:
        # A folder of its own: on macOS and Windows, an app's settings share one with its data.
        return platformdirs.user_config_path("weighin-key") / "secret.key"
