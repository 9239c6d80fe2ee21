"""The form for the company that sends the quotes, and for how it makes its offers."""

from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFileDialog, QLineEdit, QWidget

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.offers.company import PAPERS, Company, Practice, remember, remembered
from engine.offers.languages import QUOTE_LANGUAGES
from engine.offers.pictures import read_logo
from engine.text.numbers import Bounds
from gui.controls import STRETCH, Banner, Button, DropList, column, label, panel, row
from gui.dialogs import Dialog
from gui.fields import NumberField, commit_all
from gui.quoting.discount import PERCENT
from gui.quoting.forms import LanguageList, form, lines_box, validity_field
from gui.tab import ask_to_open
from gui.tasks import TaskRunner, message_for

_LANGUAGES = [name for name in QUOTE_LANGUAGES if "_" not in name]


class CompanyDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Your company"), 960)
        self.banner, self._runner = Banner(), TaskRunner(self)
        try:
            company, practice = remembered()
        except InputError as error:
            company, practice = Company(), Practice()
            self.banner.error(str(error))
        body = row(self._sender(company), self._practice(company, practice), spacing=28)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self.ok = Button(tr("OK"), self._remember, role="primary")
        self.arrange(
            tr("Your company"),
            label(
                tr("This heads every new quote. Quotes already sent stay as they were."), "muted", wrap=True
            ),
            self.banner,
            body,
            STRETCH,
            row(STRETCH, Button(tr("Cancel"), self.reject), self.ok),
            default=self.ok,
        )
        self._use_logo(company.logo)
        self._runner.failed.connect(self.banner.error)
        self._runner.busy_changed.connect(self.ok.setDisabled)
        self.finished.connect(self._runner.close)

    def _sender(self, company: Company) -> QBoxLayout:
        self.name, self.address = QLineEdit(company.name), lines_box(company.address, 76)
        self._preview = label(role="muted")
        self._preview.setFixedHeight(56)
        self.choose = Button(tr("Choose…"), self._choose_logo)
        self._remove = Button(tr("Remove"), lambda: self._use_logo(b""))
        logo = panel(row(self._preview, STRETCH, self.choose, self._remove), "")
        logo.setFocusProxy(self.choose)
        self._small_prints = {"": company.small_print, **company.small_print_in}
        self.small_print = lines_box(
            company.small_print, 96, tr("Payment and delivery, printed on each quote")
        )
        titles = (QUOTE_LANGUAGES[name] for name in _LANGUAGES)
        self.version = DropList(tr("Language of the terms"), [tr("Any language without its own"), *titles])
        self.version.currentIndexChanged.connect(
            lambda: self.small_print.setPlainText(self._small_prints.get(self._version, ""))
        )
        self.small_print.textChanged.connect(
            lambda: self._small_prints.update({self._version: self.small_print.toPlainText().strip()})
        )
        rows = {tr("&Name"): self.name, tr("&Address"): self.address, tr("&Logo"): logo}
        return column(form({**rows, tr("&Terms"): self.small_print, tr("Terms for"): self.version}), STRETCH)

    @property
    def _version(self) -> str:
        return ["", *_LANGUAGES][self.version.currentIndex()]

    def _practice(self, company: Company, practice: Practice) -> QBoxLayout:
        self.tax, self.validity = NumberField(PERCENT, empty=0), validity_field(practice.valid_days)
        self.tax.show_value(practice.tax)
        self.language, self.paper = LanguageList(practice.language), DropList(tr("Paper"), list(PAPERS))
        self.paper.setCurrentText(company.paper)
        self.rounding = NumberField(Bounds(Decimal(0), Decimal(1000)), empty=0, placeholder=tr("not rounded"))
        self.rounding.show_value(practice.cash_rounding)
        self.currency = QLineEdit(practice.cash_currency, placeholderText=tr("any currency"))
        self.currency.setAccessibleName(tr("Currency that is rounded"))
        self.rounding.setAccessibleName(tr("Round totals to"))
        rounding = panel(row(self.rounding, self.currency, spacing=5), "")
        rounding.setFocusProxy(self.rounding)
        self.option_prices = QCheckBox(tr("Print the prices of single &options"))
        self.option_prices.setChecked(not company.hides_option_prices)
        self.folder = QLineEdit(practice.folder, placeholderText=str(Practice().offers_folder))
        self.folder.setAccessibleName(tr("Offers folder"))
        folder = panel(
            row(
                self.folder,
                Button("", self._choose_folder, icon="folder", hint=tr("Choose the offers folder")),
                spacing=5,
            ),
            "",
        )
        folder.setFocusProxy(self.folder)
        layout = form({tr("Ta&x"): self.tax, tr("&Valid for"): self.validity, tr("Lan&guage"): self.language})
        layout.insertRow(0, label(tr("New offers start with"), "heading"))
        layout.addRow(label(tr("All offers"), "heading"))
        for title, widget in (
            (tr("&Paper"), self.paper),
            (tr("&Round totals to"), rounding),
            (tr("Offers &folder"), folder),
        ):
            layout.addRow(title, widget)
        layout.addRow(self.option_prices)
        return column(layout, STRETCH)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, tr("Choose the offers folder"), self.folder.text()
        ):
            self.folder.setText(folder)

    def _choose_logo(self) -> None:
        if path := ask_to_open(
            self, tr("Choose a logo"), tr("Pictures (*.png *.jpg *.jpeg *.gif *.bmp *.webp)")
        ):
            self.banner.clear()
            self._runner.run(lambda _: read_logo(path), self._use_logo)

    def _use_logo(self, logo: bytes) -> None:
        self._logo, picture = logo, QPixmap()
        self._remove.setEnabled(bool(logo))
        if not (logo and picture.loadFromData(logo)):
            self._preview.setText(tr("None"))
            return
        ratio, smooth = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        picture = picture.scaled(
            int(160 * ratio), int(52 * ratio), Qt.AspectRatioMode.KeepAspectRatio, smooth
        )
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)

    def _remember(self) -> None:
        if not commit_all(self):
            return
        company = Company(
            self.name.text().strip(),
            self.address.toPlainText().strip(),
            self._small_prints[""],
            self.paper.currentText(),
            self._logo,
            {language: text for language, text in self._small_prints.items() if language and text},
            not self.option_prices.isChecked(),
        )
        practice = Practice(
            self.tax.number,
            int(self.validity.number),
            self.language.language,
            self.rounding.number,
            self.currency.text().strip(),
            self.folder.text().strip(),
        )
        try:
            remember(company, practice)
        except InputError as error:
            self.banner.error(message_for(error))
        else:
            self.accept()
