"""Help with the options in sections. Typer's own panels take longer to load than a small fit."""

from typing import Any

from typer.core import TyperCommand, TyperOption


class SectionedCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [
            piece.replace("{", "").replace("}", "") for piece in super().collect_usage_pieces(ctx)
        ]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                option = isinstance(parameter, TyperOption)
                name = getattr(parameter, "rich_help_panel", None) or (
                    "Options" if option else "Arguments"
                )
                sections.setdefault(name, []).append(record)
        for name, records in sections.items():
            with formatter.section(name):
                formatter.write_dl(records, col_max=24)
