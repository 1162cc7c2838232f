"""A page is one file that runs no script and fetches nothing, so it is safe to pass around."""

from otolith.errors import import_extra


def render(package: str, template: str, /, **values: object) -> str:
    """Fill a template from the `templates` folder of a package. Every value is escaped.

    The template extends "page.html", and fills its blocks `title` and `body`.
    """
    jinja = import_extra("jinja2", extra="reports", needed_for="An HTML report")
    environment = jinja.Environment(
        loader=jinja.ChoiceLoader([jinja.PackageLoader(it) for it in (package, __package__)]),
        autoescape=True,
        undefined=jinja.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return str(environment.get_template(template).render(values))
