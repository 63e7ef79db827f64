/* The tables of kernel.h. tools/make_libm_tables.py defines their rows. */
#ifndef XT_LIBM_TABLES_H
#define XT_LIBM_TABLES_H

extern const double xt_exp_table[128][2], xt_log_table[128][2], xt_pow_table[128][4];
/* sin(n pi / 128) in two parts, for a turn and a quarter. */
extern const double xt_sine_table[320][2];

#endif
