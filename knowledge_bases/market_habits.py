"""What the made-up markets of the example products tend to order."""

from typing import NamedTuple


class Habit(NamedTuple):
    """`likes` lists `variable value:weight …`, parted by semicolons. A later habit overrides an earlier one.

    `when` is a rule over the variables of earlier steps.
    """

    when: str
    likes: str


class Market(NamedTuple):
    orders: int
    customers: int
    segments: dict[str, tuple[int, str]]  # each one's share of the customers, and what it likes
    habits: tuple[Habit, ...]  # come after `usual`, and before the segment's own likes
    usual: str


CAR = Market(
    orders=400,
    customers=400,
    usual="color white:5 black:5; four_wheel no:9 yes:1; skibag no:9 yes:1; pdc yes:6 no:4",
    segments={
        "commuters": (35, "type city:9 limo:1; fuel 1.7:8 2.6:2; color white:8 black:2; pdc no:7 yes:3"),
        "families": (30, "type combi:8 xdrive:1 limo:1; fuel 2.6:8 4.2:2; pdc yes:8 no:2"),
        "business": (20, "type limo:9 combi:1; fuel 4.2:6 2.6:4; color black:9 white:1"),
        "skiers": (15, "type xdrive:8 combi:2; fuel 4.2:9 2.6:1; skibag yes:9 no:1"),
    },
    habits=(Habit("type = xdrive", "four_wheel yes:9 no:1"),),
)

_SWITCHGEAR_USUAL = """
    standard iec:1; bay_type line:45 transformer:38 coupler:12 reactor:5; frequency 50:1;
    installation indoor:90 outdoor:10; gas sf6:80 fluoronitrile:20;
    lightning_impulse 1425:729 1300:9 1175:729 1050:81 950:3 750:729 650:81 550:9 450:1 325:1;
    short_circuit_duration 3:9 1:1; busbar_current 3150:40 4000:12 2500:6 5000:1; enclosure three_phase:1;
    neutral_earthing effective:1; min_temperature -5:90 -25:10; max_temperature 40:1; altitude 1000:96 2000:4;
    seismic_level none:9 moderate:1; corrosion_class c3:90 c4:9 c5:1; pollution medium:7 heavy:3;
    tank_heating no:1; sun_shield no:1; crane_capacity 8:70 5:20 12.5:10;
    interrupter self_blast:1; drive spring:1; pole_operation ganged:1; auto_reclosing none:1;
    controlled_switching no:1; closing_resistors no:1; trip_coils 2:8 1:2; endurance m2:8 m1:2;
    disconnectors 3:8 2:2; fast_earthing_switch no:8 yes:2; termination cable:8 bushing:2;
    cable_section 1200:600 2000:60 2500:6 630:60; cables_per_phase 1:7 2:3; insulator composite:8 porcelain:2;
    creepage 25:7 31:2 20:1; busduct_length 0:900 8:30 12:20 6:15 16:10 24:5 36:2;
    expansion_joints 0:900 1:90 2:9 3:1; surge_arrester no:9 yes:1;
    current_transformer conventional:1; ct_primary 1200:8000 2000:2000 2500:200 3000:20 4000:2;
    ct_secondary 1:1; protection_cores 2:7 3:3; metering_cores 1:1; metering operational:9 revenue:1;
    voltage_transformer inductive:1; vt_isolating_link yes:7 no:3; control_voltage 220:7 110:3;
    control_cubicle integrated:9 free_standing:1;
    interface station_bus:9 hardwired:1; gas_monitoring switches:8 online:2;
    pd_monitoring none:7 couplers:3; shipping assembled:1; witnessed_test no:7 yes:3;
    site_test withstand:7 withstand_pd:3; supervision 10:400 15:120 20:20 25:4 30:1; warranty 2:8 5:2
"""

SWITCHGEAR = Market(
    orders=720,
    customers=90,
    usual=_SWITCHGEAR_USUAL,
    segments={
        "European transmission": (
            18,
            """application transmission:1; busbar_scheme double:1; rated_voltage 420:55 245:35 145:10;
            rated_current 4000:7 3150:2 5000:1; short_circuit_current 63:5 50:4 40:1;
            gas fluoronitrile:6 sf6:4; gas_monitoring online:9 switches:1; warranty 5:8 2:1 10:1""",
        ),
        "European cities": (
            26,
            """application city:1; busbar_scheme double:8 single:2; installation indoor:1;
            rated_voltage 123:50 145:30 72.5:10 170:10; rated_current 1250:5 2000:3 2500:2;
            short_circuit_current 40:6 31.5:4; gas clean_air:65 fluoronitrile:20 sf6:15;
            neutral_earthing resonant:7 effective:3""",
        ),
        "North American utilities": (
            14,
            """application transmission:7 city:3; standard ieee:1; frequency 60:1;
            bay_type line:6 transformer:4; busbar_scheme breaker_and_half:5 ring:5;
            installation outdoor:6 indoor:4; rated_voltage 245:45 145:30 362:25; rated_current 3150:7 4000:3;
            short_circuit_current 63:6 40:3 50:1; short_circuit_duration 1:1; gas sf6:9 clean_air:1;
            min_temperature -30:6 -40:3 -25:1; seismic_level high:5 moderate:4 none:1;
            control_voltage 125:9 250:1; interface hardwired:7 station_bus:3""",
        ),
        "desert grids": (
            14,
            """application transmission:5 city:5; busbar_scheme double:1; rated_voltage 145:7 420:2 245:1;
            rated_current 2000:6 2500:3 3150:1; short_circuit_current 40:8 50:2; gas sf6:1;
            max_temperature 50:7 55:3; corrosion_class c5:8 c4:2; pollution very_heavy:1; creepage 31:1;
            control_voltage 110:9 125:1; pd_monitoring online:8 couplers:2; witnessed_test yes:1;
            site_test withstand_pd:1; warranty 5:9 2:1""",
        ),
        "offshore wind": (
            10,
            """application offshore_wind:1; bay_type generator:5 transformer:3 reactor:1 line:1;
            busbar_scheme single:9 double:1; installation indoor:7 container:3; rated_voltage 72.5:7 245:3;
            rated_current 1250:6 2000:2 2500:2; short_circuit_current 25:6 31.5:4;
            gas clean_air:60 fluoronitrile:30 sf6:10; corrosion_class cx:8 c5:2; surge_arrester yes:9 no:1;
            interface process_bus:6 station_bus:4; current_transformer low_power:5 conventional:5;
            witnessed_test yes:9 no:1; warranty 5:6 10:4""",
        ),
        "power plants": (
            8,
            """application power_plant:1; bay_type generator:55 line:30 transformer:10 coupler:5;
            busbar_scheme double:7 breaker_and_half:3; rated_voltage 245:5 420:4 170:1;
            rated_current 3150:6 2500:2 4000:2; short_circuit_current 50:7 63:3; frequency 50:8 60:2;
            altitude 1000:7 2000:2 3000:1; metering revenue:8 operational:2""",
        ),
        "industry": (
            10,
            """application industry:1; bay_type transformer:7 line:3; busbar_scheme single:8 double:2;
            installation indoor:6 container:4; rated_voltage 145:4 72.5:3 123:2 170:1;
            rated_current 1250:9 2000:1; short_circuit_current 31.5:7 25:2 40:1; busbar_current 2000:7 2500:3;
            corrosion_class c4:7 c5:3; trip_coils 1:8 2:2; endurance m1:8 m2:2; metering revenue:7 none:3;
            control_voltage 110:9 220:1; interface hardwired:6 station_bus:4; supervision 5:80 10:15 15:5""",
        ),
    },
    habits=(
        Habit(
            "rated_voltage >= 245",
            """busbar_current 4000:50 5000:20 6300:1; crane_capacity 12.5:8 8:1 20:1;
            termination bushing:7 cable:3; protection_cores 3:6 4:4; control_cubicle free_standing:1;
            pd_monitoring couplers:7 online:3; site_test withstand_pd:9 withstand:1;
            witnessed_test yes:8 no:2; supervision 20:60 25:25 30:10 15:5""",
        ),
        Habit("rated_voltage = 72.5", "crane_capacity 5:8 3.2:1 8:1"),
        Habit("bay_type = line and rated_voltage <= 170", "auto_reclosing three_pole:6 none:4"),
        Habit(
            "bay_type = line and rated_voltage >= 245",
            """pole_operation independent:1; auto_reclosing single_pole:9 three_pole:1;
            closing_resistors no:88 yes:12; surge_arrester yes:6 no:4""",
        ),
        Habit(
            "bay_type in {transformer, generator} and rated_voltage >= 245",
            "termination direct:6 cable:2 bushing:2; controlled_switching yes:6 no:4",
        ),
        Habit(
            "bay_type = coupler",
            "metering none:1; metering_cores 0:1; voltage_transformer none:8 inductive:2",
        ),
        Habit("installation = outdoor", "termination bushing:9 cable:1"),
        Habit("current_transformer = low_power", "pd_monitoring online:6 couplers:4"),
        Habit("gas != sf6", "gas_monitoring online:8 switches:2"),
    ),
)


def _sizes(name: str, least: int, most: int, usual: int) -> str:
    """Whole centimetres, the likelier the nearer they are to the usual size."""
    weights = (f"{size}:{1 / (1 + ((size - usual) / 300) ** 2):.3f}" for size in range(least, most + 1, 10))
    return f"{name} {' '.join(weights)}"


BLIND = Market(
    orders=1500,
    customers=60,
    usual="fabric screen:2 dimout:5 blackout:3; printed no:30 yes:1; housing open:3 cassette:1; "
    "control chain:8 battery:2 mains:1",
    segments={
        "homes": (3, f"{_sizes('width', 400, 3000, 1000)}; {_sizes('drop', 500, 3200, 1400)}"),
        "offices": (
            1,
            f"{_sizes('width', 400, 3000, 2100)}; {_sizes('drop', 500, 3200, 2400)}; "
            "fabric screen:8 dimout:1 blackout:1; control chain:1 battery:1 mains:6",
        ),
    },
    habits=(Habit("fabric = blackout", "housing open:1 cassette:4"),),
)
