"""The light and the dark look."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

CHOICES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    side: str
    line: str
    text: str
    muted: str
    accent: str
    good: str
    warn: str
    bad: str


LIGHT = Colours(
    "#f3f5f8", "#ffffff", "#e6eaf0", "#cdd3dc", "#1b2230", "#5a6475", "#0b6bb0", "#00795a", "#9a5b00", "#bf3c00"
)
DARK = Colours(
    "#1b1f26", "#252a33", "#15181e", "#414956", "#e7eaf0", "#a0a9b8", "#58aef0", "#3fcb9f", "#f0b13d", "#ff8a55"
)
_current = LIGHT


def colours() -> Colours:
    return _current


def tint(colour: str, alpha: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(alpha)
    return tinted


def blend(colour: str, share: float) -> QColor:
    """The card's colour with a share of `colour` in it. Opaque, which is much quicker to fill than a tint."""
    top, under = QColor(colour), QColor(_current.card)
    pairs = ((top.redF(), under.redF()), (top.greenF(), under.greenF()), (top.blueF(), under.blueF()))
    return QColor.fromRgbF(*(share * a + (1 - share) * b for a, b in pairs))


def apply(choice: str) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    wanted = DARK if choice == "Dark" or (choice == "System" and system_is_dark) else LIGHT
    if wanted is _current and app.styleSheet():
        return
    _current = wanted
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(_palette(_current))
    app.setStyleSheet(_style_sheet(_current))


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.card), QColor(c.window))
    for colour, roles in {
        c.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        c.card: (role.Base, role.Button, role.ToolTipBase, role.HighlightedText),
        c.window: (role.AlternateBase,),
        c.muted: (role.PlaceholderText,),
        c.accent: (role.Highlight, role.Link, role.Accent),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tint(c.muted, 0.65))
    return palette


def _style_sheet(c: Colours) -> str:
    def wash(colour: str, alpha: float = 0.14) -> str:
        return tint(colour, alpha).name(QColor.NameFormat.HexArgb)

    tones = {"info": c.accent, "good": c.good, "warn": c.warn, "bad": c.bad}
    toned = "".join(
        f'QFrame[kind="notice"][tone="{name}"] {{ background: {wash(colour)}; border: 1px solid {colour}; }}'
        f'QLabel[tone="{name}"] {{ color: {colour}; }}'
        for name, colour in tones.items()
    )
    return f"""
    QFrame[kind="card"] {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 8px; }}
    QFrame[kind="notice"] {{ border-radius: 8px; }}
    QFrame[kind="side"] {{ background: {c.side}; }}
    QLabel[kind="muted"] {{ color: {c.muted}; }}
    QLabel[kind="heading"] {{ font-weight: 600; }}
    QLabel[kind="title"] {{ font-size: 19px; font-weight: 600; }}
    QLabel[kind="figure"] {{ font-size: 36px; font-weight: 700; }}
    QLabel[kind="countdown"] {{ font-size: 56px; font-weight: 700; }}
    QLabel[kind="badge"] {{ color: {c.warn}; border: 1px solid {c.warn}; border-radius: 4px;
        padding: 2px 6px; font-weight: 600; }}
    QPushButton {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 5px; padding: 5px 12px; }}
    QPushButton:hover, QPushButton:focus {{ border-color: {c.accent}; }}
    QPushButton:pressed {{ background: {wash(c.accent)}; }}
    QPushButton:disabled {{ background: transparent; }}
    QPushButton[kind="primary"], QPushButton[kind="danger"] {{ color: {c.card}; background: {c.accent};
        border: none; font-size: 16px; font-weight: 600; padding: 10px 22px; }}
    QPushButton[kind="danger"] {{ background: {c.bad}; }}
    QPushButton[kind="primary"]:focus {{ border: 2px solid {c.text}; padding: 8px 20px; }}
    QPushButton[kind="primary"]:disabled {{ background: {c.line}; color: {c.muted}; }}
    QPushButton[kind="page"] {{ background: transparent; border: none; text-align: left; font-size: 15px;
        padding: 10px 14px; }}
    QPushButton[kind="page"]:hover, QPushButton[kind="page"]:focus {{ background: {wash(c.accent, 0.08)}; }}
    QPushButton[kind="page"]:checked {{ background: {wash(c.accent, 0.18)}; color: {c.accent}; font-weight: 600; }}
    QPushButton[kind="lamp"] {{ color: {c.muted}; border-radius: 12px; padding: 4px 10px; }}
    QPushButton[kind="lamp"]:checked {{ color: {c.card}; background: {c.good}; border-color: {c.good}; }}
    QLineEdit, QPlainTextEdit {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 4px; padding: 3px; }}
    QLineEdit:disabled {{ background: {c.window}; }}
    QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {c.accent}; }}
    QAbstractItemView {{ border: 1px solid {c.line}; }}
    QListWidget::item {{ padding: 2px 0; }}
    QHeaderView::section {{ background: {c.window}; color: {c.muted}; font-weight: 600; padding: 4px 3px;
        border: none; border-bottom: 1px solid {c.line}; border-right: 1px solid {c.line}; }}
    QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
        border: 1px solid {c.muted}; border-radius: 2px; background: {c.card}; }}
    QRadioButton::indicator:unchecked {{ border-radius: 6px; }}
    QStatusBar {{ background: {c.side}; }}
    QStatusBar::item {{ border: none; }}
    {toned}
    """
