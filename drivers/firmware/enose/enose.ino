// E-nose sketch for the Arduino Uno (A0-A5) and Mega (A0-A15). Outputs are pins 2 to 5. 115200 baud.
//
// Every line is $FIELD,FIELD...*CRC, with the CRC-16/XMODEM of the fields in four hexadecimal digits.
//   From the board   H,version,inputs            hello: twice a second until it is told to run
//                    D,sequence,levels,count...  one sample; a skipped sequence number is a lost sample
//                    A,command,sequence          the command is done, before that sample
//   From the PC      R,command,period_us,inputs,safe_levels   set the safe levels and start sampling from 0
//                    O,command,levels            set the outputs; bit 0 is pin 2
//                    K                           the PC is still there
//                    I                           set the safe levels, stop sampling and say hello
// After 3 s without a valid line, the outputs go to their safe levels.
// Until the first R the pins are not driven, which is off for both kinds of relay board.

#include <util/crc16.h>

const uint8_t VERSION = 1;
const uint8_t OUTPUT_PINS[] = {2, 3, 4, 5};
const unsigned long SILENCE_MS = 3000;
const unsigned long HELLO_MS = 500;

bool driven = false, sampling = false;
uint8_t inputs = 0, levels = 0, safeLevels = 0;
unsigned long periodUs, dueUs, sequence, lastHeardMs, lastHelloMs;
char received[48];
uint8_t receivedLength = 0;
uint16_t crc;

void put(char character) {
  crc = _crc_xmodem_update(crc, character);
  Serial.write(character);
}

void beginLine(char kind) {
  Serial.write('$');
  crc = 0;
  put(kind);
}

void putField(unsigned long value) {
  char digits[11];
  put(',');
  for (char *digit = ultoa(value, digits, 10); *digit; digit++) put(*digit);
}

void endLine() {
  Serial.write('*');
  for (int8_t shift = 12; shift >= 0; shift -= 4) Serial.print((crc >> shift) & 0xF, HEX);
  Serial.write('\n');
}

void setLevels(uint8_t wanted) {
  levels = wanted;
  for (uint8_t index = 0; driven && index < sizeof OUTPUT_PINS; index++) {
    digitalWrite(OUTPUT_PINS[index], (levels >> index) & 1);  // before pinMode, or an active-low relay would click
    pinMode(OUTPUT_PINS[index], OUTPUT);
  }
}

void obey(char *line) {
  char *star = strchr(line, '*');
  if (line[0] != '$' || !star || strlen(star) != 5) return;
  uint16_t expected = 0;
  for (char *character = line + 1; character < star; character++) expected = _crc_xmodem_update(expected, *character);
  if (strtoul(star + 1, NULL, 16) != expected) return;
  lastHeardMs = millis();

  unsigned long fields[4];
  uint8_t count = 0;
  for (char *rest = line + 2; *rest == ',' && count < 4;) fields[count++] = strtoul(rest + 1, &rest, 10);

  if (line[1] == 'R' && count == 4 && fields[1] >= 1000 && fields[2] <= NUM_ANALOG_INPUTS) {
    periodUs = fields[1];
    inputs = fields[2];
    safeLevels = fields[3];
    driven = sampling = true;
    sequence = 0;
    dueUs = micros();
    setLevels(safeLevels);
  } else if (line[1] == 'O' && count == 2 && sampling) {
    setLevels(fields[1]);
  } else {
    if (line[1] == 'I') {
      sampling = false;
      setLevels(safeLevels);
    }
    return;
  }
  beginLine('A');
  putField(fields[0]);
  putField(sequence);
  endLine();
}

void sample() {
  uint16_t counts[NUM_ANALOG_INPUTS];
  for (uint8_t input = 0; input < inputs; input++) {
    analogRead(A0 + input);  // lets the converter settle, so that one sensor does not leak into the next
    counts[input] = analogRead(A0 + input);
  }
  beginLine('D');
  putField(sequence);
  putField(levels);
  for (uint8_t input = 0; input < inputs; input++) putField(counts[input]);
  endLine();
  do {  // samples that are already too late are skipped, which shows as a gap
    dueUs += periodUs;
    sequence++;
  } while ((long)(micros() - dueUs) > (long)periodUs);
}

void setup() { Serial.begin(115200); }

void loop() {
  while (Serial.available()) {
    char character = Serial.read();
    if (character == '$') receivedLength = 0;
    if (character == '\n') {
      received[receivedLength] = 0;
      obey(received);
      receivedLength = 0;
    } else if (receivedLength < sizeof received - 1) {
      received[receivedLength++] = character;
    }
  }
  if (levels != safeLevels && millis() - lastHeardMs > SILENCE_MS) setLevels(safeLevels);
  if (sampling) {
    if ((long)(micros() - dueUs) >= 0) sample();
  } else if (millis() - lastHelloMs >= HELLO_MS) {
    lastHelloMs = millis();
    beginLine('H');
    putField(VERSION);
    putField(NUM_ANALOG_INPUTS);
    endLine();
  }
}
