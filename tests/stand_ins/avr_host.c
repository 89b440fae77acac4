/* Runs a sketch under simavr with its UART on a terminal: avr_host MCU ELF TERMINAL_FD PORT:BIT PORT:BIT
 * It prints the two named pins' levels whenever they change. Input k is held at 0.25 (k + 1) volts,
 * and input 0 rises by 1 V while the second pin is high.
 */
#include <avr_adc.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <fcntl.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static avr_t *avr;
static int terminal, levels[2];

static void on_byte(avr_irq_t *irq, uint32_t value, void *_) {
    char byte = value;
    if (write(terminal, &byte, 1) < 0) return; /* nobody is listening */
}
static void set_input(int input, int millivolts) {
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + input), millivolts);
}
static void on_pin(avr_irq_t *irq, uint32_t value, void *which) {
    levels[(long)which] = value & 1;
    set_input(0, 250 + 1000 * levels[1]);
    printf("pins %d%d\n", levels[0], levels[1]);
    fflush(stdout);
}
static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

int main(int count, char **arguments) {
    static elf_firmware_t firmware;
    uint32_t flags = 0;
    if (elf_read_firmware(arguments[2], &firmware)) return 1;
    avr = avr_make_mcu_by_name(arguments[1]);
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr->frequency = 16000000;
    avr->vcc = avr->avcc = avr->aref = 5000;
    terminal = atoi(arguments[3]);
    fcntl(terminal, F_SETFL, O_NONBLOCK);
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_byte, NULL);
    for (long pin = 0; pin < 2; pin++) {
        char *name = arguments[4 + pin];
        avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(name[0]), name[2] - '0'), on_pin, (void *)pin);
    }
    for (int input = 0; input < 16; input++) set_input(input, 250 * (input + 1));
    for (double start = now(); getppid() != 1;) {
        for (avr_cycle_count_t until = avr->cycle + 4000; avr->cycle < until;)
            if (avr_run(avr) >= cpu_Done) return 1;
        unsigned char byte;
        if (read(terminal, &byte, 1) == 1)
            avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), byte);
        double ahead = avr->cycle / 16e6 - (now() - start);
        if (ahead > 0.002) usleep(ahead * 1e6);
    }
}
