"""The pass that writes `sum(name)` as the sum of its terms."""

from engine.knowledge.language import expressions as x


def spell_out_totals(expression: x.Node) -> x.Node:
    return x.rewritten(expression, _spelt_out)


def _spelt_out(node: x.Expression) -> x.Expression:
    if isinstance(node, x.Total):
        return x.Sum(tuple(x.Quantity(variable, node.name) for variable in node.variables))
    return node
