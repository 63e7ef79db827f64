/* Firmware for Bochs, which has AVX-512 but emulates a whole PC. It enters long mode, turns the
 * vector registers on, and runs a static Linux program, answering the few system calls that the C
 * library cannot do without. tools/bochs.py supplies the file "program" and its ARGUMENT. */

#define ROM_BYTES 0x200000
#define PROGRAM_FILE 0xFFE00000 /* the whole ROM ends at 4 GB */
#define ROM 0xF0000 /* and its last 64 KB are here too */
#define AT(label) (ROM + label - first_byte)
#define PAGE_TABLES 0x1000
#define STACK 0x400000 /* below the program */
#define HEAP 0x2000000 /* above it */

#define CONSOLE_PORT 0xE9
#define POWER_PORT 0x8900
#define EFER 0xC0000080
#define SYSCALL_SEGMENTS 0xC0000081
#define SYSCALL_ENTRY 0xC0000082
#define FS_BASE 0xC0000100

.macro set_msr number, low, high=$0
    mov \low, %eax
    mov \high, %edx
    mov $\number, %ecx
    wrmsr
.endm

.macro send port, text, length
    mov \text, %rsi
    mov \length, %rcx
    mov $\port, %dx
    rep outsb
.endm

    .incbin "program"
    .org ROM_BYTES - 0x10000

    .code16
first_byte:
    /* Three levels of tables map each of the first 4 GB to itself, in pages of 2 MB. */
    movl $PAGE_TABLES + 0x1003, PAGE_TABLES
    .irp gigabyte, 0, 1, 2, 3
    movl $PAGE_TABLES + 0x2003 + 0x1000 * \gigabyte, PAGE_TABLES + 0x1000 + 8 * \gigabyte
    .endr
    mov $PAGE_TABLES + 0x2000, %di
    mov $0x83, %eax
1:  mov %eax, (%di)
    add $0x200000, %eax
    add $8, %di
    cmp $PAGE_TABLES + 0x6000, %di
    jb 1b
    mov $PAGE_TABLES, %eax
    mov %eax, %cr3
    mov $0x40620, %eax /* OSXSAVE, OSXMMEXCPT, OSFXSR, PAE */
    mov %eax, %cr4
    set_msr EFER, $0x101 /* long mode, and the syscall instruction */
    lgdtl %cs:segments_pointer - first_byte
    mov $0x80000033, %eax /* paging, the FPU, protection */
    mov %eax, %cr0
    ljmpl $8, $AT(long_mode)

    .code64
long_mode:
    set_msr SYSCALL_SEGMENTS, $0, $8
    set_msr SYSCALL_ENTRY, $AT(system_call)
    xor %ecx, %ecx
    xor %edx, %edx
    mov $0xE7, %eax /* XCR0: x87, SSE, AVX and the three parts of AVX-512 */
    xsetbv
    fninit

    /* Copies each loadable segment of the ELF file into place. The rest of memory is zero. */
    mov $PROGRAM_FILE, %ebp
    mov 32(%rbp), %rbx
    add %rbp, %rbx
    movzwl 56(%rbp), %edx
1:  cmpl $1, (%rbx)
    jne 2f
    mov 8(%rbx), %rsi
    add %rbp, %rsi
    mov 16(%rbx), %rdi
    mov 32(%rbx), %rcx
    rep movsb
2:  add $56, %rbx
    dec %edx
    jnz 1b

    mov $HEAP, %eax
    mov %rax, STACK /* the end of the heap */
    mov $STACK - (start_end - start), %esp
    mov $AT(start), %esi
    mov %esp, %edi
    mov $start_end - start, %ecx
    rep movsb
    jmp *24(%rbp)

/* The program runs in ring 0 too, so a jump returns to it. Its stack has a red zone. */
system_call:
    lea -128(%rsp), %rsp
    push %rcx
    push %rdx
    push %rsi
    cmp $1, %eax
    je write
    cmp $10, %eax /* mprotect */
    je succeed
    cmp $12, %eax
    je brk
    cmp $158, %eax
    je arch_prctl
    cmp $231, %eax
    je exit_group
    mov $-38, %rax /* ENOSYS */
return:
    pop %rsi
    pop %rdx
    pop %rcx
    lea 128(%rsp), %rsp
    jmp *%rcx

write:
    mov %rdx, %rax
    send CONSOLE_PORT, %rsi, %rax
    jmp return

brk:
    test %rdi, %rdi
    jz 1f
    mov %rdi, STACK
1:  mov STACK, %rax
    jmp return

arch_prctl:
    cmp $0x1002, %edi /* ARCH_SET_FS */
    jne succeed
    set_msr FS_BASE, %esi
succeed:
    xor %eax, %eax
    jmp return

exit_group:
    test %edi, %edi
    jnz 1f
    send CONSOLE_PORT, $AT(success), $shutdown-success
1:  send POWER_PORT, $AT(shutdown), $8
    hlt

success: .ascii "exit status 0\n"
shutdown: .ascii "Shutdown"
argument: .asciz ARGUMENT

    .balign 16
start: /* what Linux puts on a new stack */
    .quad 2, AT(argument), AT(argument), 0 /* argc and argv */
    .quad 0 /* the environment */
    .quad 6, 4096, 25, ROM, 0, 0 /* AT_PAGESZ, AT_RANDOM and AT_NULL */
    .balign 16, 0
start_end:

segments: .quad 0, 0x00209B0000000000 /* 64-bit code */
segments_pointer:
    .word 15
    .long AT(segments)

    .code16
    .org ROM_BYTES - 16 /* the processor starts here */
    ljmp $ROM >> 4, $0
    .org ROM_BYTES
