import pytest
from hypothesis import given
from hypothesis import strategies as st

from enose_drivers.line_formats import FrameAssembler, find_frame, parse_line

NOISE = [
    "ets Jun  8 2016 00:22:57",
    "rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)",
    "configsip: 0, SPIWP:0xee",
    "mode:DIO, clock div:1",
    "load:0x3fff0018,len:4",
    "ho 0 tail 12 room 4",
    "entry 0x400806a8",
    "Warming up: 30",
    "Sensor ready in 5 seconds",
    "ERROR: 3, 4",
    "\ufffd\ufffd1\ufffd,2",
    "ms,temp,g1,g2",
    '{"t":82',
]
FORMATS = {
    "1.42,0.87,2.31\t": {"1": 1.42, "2": 0.87, "3": 2.31},
    "\t1.42\t0.87": {"1": 1.42, "2": 0.87},
    "611 502 311": {"1": 611, "2": 502, "3": 311},
    "count=17,s1=48210.5,s2=9120.0": {"count": 17, "s1": 48210.5, "s2": 9120},
    "Gas A: 1.42 V | Temp: 22.5°C": {"Gas A": 1.42, "Temp": 22.5},
    "MQ3: 611 ppm MQ7: 12 ppm": {"MQ3": 611, "MQ7": 12},
    "MQ3:611 MQ7:12": {"MQ3": 611, "MQ7": 12},
    "Sensor 3 (pin 32): 611\nSensor 4 (pin 33): 7": {"Sensor 3 (pin 32)": 611, "Sensor 4 (pin 33)": 7},
    '{"t":8250,"mq":[611,5],"ok":true}': {"t": 8250, "mq1": 611, "mq2": 5},
    "DATA:611,502,311": {"1": 611, "2": 502, "3": 311},
    "DATA a=1,b=2": {"DATA a": 1, "b": 2},
}


@pytest.mark.parametrize("text", FORMATS)
def test_readings_are_found_among_boot_text_and_prose_and_all_else_is_counted(text):
    lines = [parse_line(line) for line in [*NOISE, *text.split("\n") * 5, *NOISE, *text.split("\n") * 5]]
    assembler = FrameAssembler(find_frame([line for line in lines if line]))
    frames = [dict(zip(assembler.fields, values, strict=True)) for line in lines if (values := assembler.add(line))]
    assert frames == [FORMATS[text]] * 10 and assembler.rejected == 2 * len(NOISE)


def test_a_boot_loop_is_not_a_stream_of_readings():
    assert find_frame([line for text in NOISE * 10 if (line := parse_line(text))]) == ()


def test_a_frame_that_lost_a_line_is_dropped_whole():
    assembler = FrameAssembler([parse_line(f"S{n}: 0").shape for n in (1, 2, 3)])
    lines = ["S1: 1", "S3: 3", "S1: 4", "S2: 5", "S3: 6"]
    assert [values for text in lines if (values := assembler.add(parse_line(text)))] == [[4, 5, 6]]


@given(st.text(max_size=60) | st.text('0123456789.,:=|\t {}"[]eVnaif-', max_size=60))
def test_any_line_gives_as_many_values_as_names_or_nothing(text):
    line = parse_line(text)
    assert line is None or len(line.values) == len(line.shape[1]) > 0
