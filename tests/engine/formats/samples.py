"""A small model in each format that Kitwright reads."""

from pathlib import Path

from engine.knowledge.language.expressions import Total, walk
from engine.knowledge.language.scope import Scope
from tests.random_products import products, random_knowledge_base

TOML = (Path(__file__).parents[2] / "samples" / "knowledge-base-1.toml").read_text("utf-8")

UVL = """\
namespace Kiosk
include
    Boolean.*
features
    Kiosk {abstract}
        mandatory
            "Größe" // a comment
                alternative
                    Small {Price 10, weight 2}
                    "17.5 inch" {price 25.5, weight 4, finish 'matt // black'}
        optional
            Boolean Printer {Price {recursive true, unit '€'}, constraint Printer => !Small}
                [1..2]
                    Receipts {price 5}
                    Labels
                    Tickets {size {width 80}, tags ['a', 2]}
constraints
    /* over
       two lines */
    (Labels |
        Tickets) => Receipts
    sum(weight) + Tickets.size.width / 40 <= 5
"""

FEATUREIDE = """\
<?xml version="1.0" encoding="UTF-8"?>
<extendedFeatureModel>
<properties><graphics key="layout" value="horizontal"/></properties>
<struct>
  <and abstract="true" name="Stove">
    <attribute name="Price" recursive="true" type="double" unit="€" value="400.0"/>
    <attribute name="Power" recursive="true" type="long" unit="W"/>
    <alt mandatory="true" name="Hob">
      <description>
        Four zones.
      </description>
      <feature mandatory="true" name="Gas"><attribute name="Price" value="-20.5"/></feature>
      <feature name="Induction"><attribute name="Power" value="7400"/></feature>
    </alt>
    <or name="Oven"><feature name="Grill"><attribute name="Price" value="30"/></feature></or>
  </and>
</struct>
<constraints>
  <rule><description>Gas hobs have no oven.</description>
    <imp><var>Gas</var><not><var>Oven</var></not></imp></rule>
  <rule><disj><var>Hob</var><eq><var>Gas</var><atmost1><var>Grill</var></atmost1></eq></disj></rule>
</constraints>
</extendedFeatureModel>
"""

XCSP = """\
<instance>
<presentation name="pump" format="XCSP 2.1" type="CSP"/>
<domains><domain name="D">3 -1..1</domain><domain name="B">0 1</domain></domains>
<variables>
<variable name="a" domain="D"/><variable name="b" domain="B"/><variable name="c" domain="B"/>
</variables>
<relations>
<relation name="fits" arity="2" semantics="supports">3 0|-1 1|
 0 1|9 1</relation>
<relation name="clashes" arity="2" semantics="conflicts">1 1</relation>
</relations>
<constraints>
<constraint name="first" scope="a b" reference="fits"/>
<constraint name="second" scope="b c" reference="clashes"/>
</constraints>
</instance>
"""

DIMACS = """\
c made for a test
c 1 Motor
c 2 Soft start
c 3$ Brake
p cnf 4 3
1 0
-2 3
 0 -4 2 0
"""

SAMPLES = {"a.toml": TOML, "a.uvl": UVL, "fide.xml": FEATUREIDE, "xcsp.xml": XCSP, "a.dimacs": DIMACS}


def writable_cases(count, long=True):
    """Random knowledge bases that a file can hold: bounds run upwards, and a sum is over all variables."""
    for seed in range(count):
        kb = random_knowledge_base(seed, long=long and seed % 10 == 0)
        parts = (part for v in kb.variables.values() if v.condition for part in walk(v.condition))
        whole = all(p == Scope(kb.variables).totals[p.name] for p in parts if isinstance(p, Total))
        if whole and all(g.most is None or g.least <= g.most for g in kb.groups.values()):
            yield kb


def selections(kb):
    """Each valid product, as the set of its features that are selected and not abstract."""
    concrete = [name for name, variable in kb.variables.items() if not variable.abstract]
    return {frozenset(name for name in concrete if product[name] == "yes") for product in products(kb)}


def sets(*texts):
    return {frozenset(filter(None, text.split(","))) for text in texts}
