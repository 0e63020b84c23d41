"""Generated code in each language. Every component has ten values, of which one is off-token."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

TOKENS = """@import "tailwindcss";
:root {
  --text-primary: #1c1b22; --text-muted: #5b5966; --surface-page: #fff; --surface-raised: #f4f3f7;
  --border-default: #d9d7e0; --space-1: 4px; --space-2: 8px; --space-4: 16px; --space-6: 24px;
  --radius-sm: 4px; --radius-md: 8px; --radius-lg: 16px;
}
@theme inline {
  --color-foreground: var(--text-primary); --color-muted-foreground: var(--text-muted);
  --color-background: var(--surface-page); --color-border: var(--border-default);
}
"""


def raw_color(random: Random) -> str:
    return f"#{random.getrandbits(24):06x}"


def declarations(random: Random) -> tuple[str, str]:
    """Those of a rule, and those of its hover state."""

    def space() -> str:
        return f"var(--space-{random.choice('1246')})"

    own = {
        "display": "flex",
        "align-items": "center",
        "color": "var(--text-primary)",
        "background-color": "var(--surface-page)",
        "border": "1px solid var(--border-default)",
        "border-radius": "var(--radius-md)",
        "padding": f"{space()} {space()}",
        "gap": space(),
    }
    hover = {"color": "var(--text-muted)", "background-color": "var(--surface-raised)"}
    if random.random() < 0.5:
        own["gap"] = f"{random.randrange(5, 64, 2)}px"
    else:
        hover["color"] = raw_color(random)

    def block(values: dict[str, str]) -> str:
        return "".join(f"  {key}: {value};\n" for key, value in values.items())

    return block(own), block(hover)


def flat_rule(number: int, random: Random) -> str:
    own, hover = declarations(random)
    return f".card-{number} {{\n{own}}}\n.card-{number}:hover {{\n{hover}}}\n"


def nested_rule(number: int, random: Random) -> str:
    own, hover = declarations(random)
    return f".card-{number} {{\n{own}  &:hover {{\n{hover}  }}\n}}\n"


def react_component(number: int, markup: str) -> str:
    return f"""export function Card{number}({{ items, onPick }}: Props) {{
  const [open, setOpen] = useState<string | null>(null);
  const shown = items.filter((item) => item.id !== open).slice(0, {number + 1});
  return shown.map((item) => (
    {markup}
  ));
}}
"""


def styled(number: int, random: Random) -> str:
    own, hover = declarations(random)
    row = f"const Row{number} = styled.div`\n{own}  &:hover {{\n{hover}  }}\n`;\n"
    markup = f"<Row{number} key={{item.id}} onClick={{() => onPick(item)}}>{{item.name}}</Row{number}>"
    return row + react_component(number, markup)


def tailwind(number: int, random: Random) -> str:
    wrong = random.choice([f"md:gap-[{random.randrange(5, 64, 2)}px]", f"hover:text-[{raw_color(random)}]"])
    classes = f"flex items-center rounded-md border-border bg-background px-{random.choice('246')} py-2"
    markup = f"""<div key={{item.id}} className="{classes}" onClick={{() => onPick(item)}}>
      <span className={{cn("text-foreground", open && "text-muted-foreground {wrong}")}}>{{item.name}}</span>
    </div>"""
    return react_component(number, markup)


def vue(count: int, styles: str) -> str:
    row = '  <p v-if="open" class="card-{0}" :class="{{ on: open }}" @click="pick({0})">{{{{ name }}}}</p>\n'
    markup = "".join(map(row.format, range(count)))
    script = f'<script setup lang="ts">\n{SETUP}</script>\n'
    return f'{script}<template>\n{markup}</template>\n<style scoped lang="scss">\n{styles}</style>\n'


def svelte(count: int, styles: str) -> str:
    row = (
        '{{#if open}}<p class="card-{0}" class:on={{open}} onclick={{() => pick({0})}}>{{name}}</p>{{/if}}\n'
    )
    markup = "".join(map(row.format, range(count)))
    return f'<script lang="ts">\n{SETUP}</script>\n{markup}<style>\n{styles}</style>\n'


def after(imports: str) -> Callable[[int, str], str]:
    return lambda _, components: imports + components


SETUP = (
    'import { load } from "./load";\nconst { name, open } = load();\nconst pick = (at: number) => load(at);\n'
)
REACT = 'import { useState } from "react";\nimport { cn, type Props } from "./shared";\n'


@dataclass(frozen=True)
class Language:
    extension: str
    peer: str
    component: Callable[[int, Random], str]
    whole: Callable[[int, str], str]

    def write(self, folder: Path, files: int, components: int) -> list[str]:
        """Writes a project with `tokens.css`, and gives the names of its other files."""
        random, names = Random(1), [f"src/part-{at // 20}/card-{at}.{self.extension}" for at in range(files)]
        for name in names:
            text = "".join(self.component(number, random) for number in range(components))
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(self.whole(components, text))
        (folder / "tokens.css").write_text(TOKENS)
        return names


LANGUAGES = {
    "CSS": Language("css", "stylelint", flat_rule, after("")),
    "SCSS": Language("scss", "stylelint", nested_rule, after("")),
    "Less": Language("less", "stylelint", nested_rule, after("")),
    "Vue": Language("vue", "stylelint", nested_rule, vue),
    "Svelte": Language("svelte", "stylelint", flat_rule, svelte),
    "styled-components": Language(
        "tsx", "stylelint", styled, after(REACT + 'import styled from "styled-components";\n')
    ),
    "Tailwind": Language("tsx", "ESLint", tailwind, after(REACT)),
}
