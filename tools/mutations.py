"""The ways in which check_mutations.py breaks the code."""

# By the tests that should notice: a file in csrc/ or src/xotwist/, and a piece of it with {constant -> broken}.
MUTATIONS = {
    "hosts/scipy_stats/test_rvs.py": """
        python/hosts/scipy/direct_draw.c         PyArray_DIM(array, axis) < {2 -> 0})
        python/hosts/scipy/direct_draw.c         values[i] >= low && values[i] <= high ? 0 : {1 -> 0};
        python/hosts/scipy/direct_draw.c         loc.array ? {i % period -> 0} : 0)
        python/hosts/scipy/rvs.c                 return {is_usual -> 1};
        python/hosts/scipy/host.c                if ({attributes -> 0} && hides_any
    """,
    "in_numba/test_numba_generator.py in_numba/test_numba_engines.py": """
        _numba/engines/inline_draws.py           self._bits(9, {52 -> 51})
        _numba/engines/generator_draws.py        builder.sub(high, _WIDE({1 -> 0}))
        _numba/engines/bare_call.py              if {isinstance(block.terminator, ir.Branch) -> False}:
        _numba/declined.py                       "endpoint": {True -> False}
        samplers/ours/one_gaussian.c             (1023 - {55 -> 56} + length)
    """,
    "from_c/test_header.py": """
        python/engines/c_draws.c                 0x1p63 - {10 -> 9} * sqrt
        python/engines/c_draws.c                 && {!fuses -> 1})
        python/engines/c_table.c                 if ({!lock_is_held(state->lock) -> 0})
    """,
    "hosts/numba_host/test_numba_kernels.py": """
        numba/host/draws.c                       is_offset ? span <= {UINT32_MAX -> INT64_MAX} :
        numba/host/draws.c                       given[1].bits - given[0].bits - {1 -> 0};
        numba/host/draws.c                       fabs(bounds[1].real) >= {0x1p52 -> 0x1p99}
        numba/host/draws.c                       twister->has_spare = {spare.waiting -> 0};
        _hosts/numba/rewrite.py                  and {not flags.fastmath -> True}
        _hosts/numba/code.py                     and {not re.search(_MUST_STAY, self.text) -> True}
        _hosts/numba/libraries.py                library.codegen._tm.emit_object({plain -> plain.clone()})
    """,
    "hosts/numba_host/test_numba_programs.py::test_each_way_of_compiling_keeps_its_numbers": """
        numba/host/draws.c                       !*kept || {!(*kept)->is_seeded -> 0})
    """,
    "hosts/numba_host/test_numba_programs.py::test_draws_have_numbas_values_and_leave_its_state": """
        _hosts/numba/second_round.py             if {_POW in code.text -> False}:
    """,
    "hosts/numpy/test_numpy_distributions.py hosts/numpy/test_numpy_sequences.py": """
        samplers/numpy/random_state/polar.h      sqrt({-2.0 -> -3.0} * its_log
        samplers/numpy/random_state/log_gamma.h  xt_mad(x - {0.5 -> 0.51}, log(x)
        samplers/numpy/generator/ziggurat.h      exp({-0.5 -> -0.501} * *x * *x)
        samplers/numpy/generator/ziggurat.h      bits >> {17 -> 18} & 1
        samplers/numpy/generator/float32.c       sqrtf({9.0f -> 9.01f} * d)
        samplers/numpy/beta.h                    return x + y <= {1 -> 0.999};
        samplers/numpy/binomial.h                {0.134 -> 0.135} + 20.5
        samplers/numpy/binomial.h                ({0.99852 -> 1.01} - height)
        samplers/numpy/binomial_btpe.c           {0.2 -> -0.2} * (1 / (y + 1)
        samplers/numpy/binomial_btpe.c           clearance = {0.5 -> 9.5} * (mode - mean)
        samplers/numpy/binomial_inversion.c      (binomial->n + 4096) * {0x1p-51 -> 0}
        samplers/numpy/choice.c                  count - (first == {0 -> 1}),
        samplers/numpy/choice.c                  search(given, {values[k].real -> values[0].real},
        samplers/numpy/choice.c                  kept += picks->p[pick] > {0 -> -1};
        samplers/numpy/exponential.c             sqrt({2.0 -> 2.000001} * values[i])
        samplers/numpy/sampler.h                 values[i] -= {1 -> 1.000001};
        samplers/numpy/gamma.h                   c * c * ({1.0 -> 0.5} / 12)
        samplers/numpy/gamma.h                   xt_mad(shape, excess, {1.0 -> 1.000001} - shape,
        samplers/numpy/geometric.c               sums[count++] = {1 -> 1.0001} - rest
        samplers/numpy/hypergeometric.c          deviation, {0.8989161620588988 -> 0.9},
        samplers/numpy/hypergeometric.c          {1.0 -> 2.0} / 12 - 1 / (360
        samplers/numpy/hypergeometric.c          shares[k][{drawn[i] -> 0}] >= 1
        samplers/numpy/vonmises.c                bool accepted = top < {border.low -> border.high};
        samplers/numpy/integers.c                (largest - range) % (range + {1 -> 2})
        samplers/numpy/inverse_transforms.c      {2.0 -> 2.000001} - uniforms[i] - uniforms[i]
        samplers/numpy/logseries.c               floor({1 -> 1.01} + log(v)
        samplers/numpy/dirichlet.c               largest < {0.1 -> 0.01} ?
        samplers/numpy/multinomial.c             double rest = {1 -> 1.001};
        samplers/numpy/multivariate_hypergeometric.c total - i - {1 -> 2}, true)
        samplers/numpy/negative_binomial.c       ({1 -> 1.001} - given[1].real) /
        samplers/numpy/noncentral.h              nonc / {2.0 -> 2.01},
        samplers/numpy/normal.c                  / normals[2 * i + {1 -> 0}]
        samplers/numpy/poisson.h                 + {0.43 -> 0.431},
        samplers/numpy/poisson.h                 (v * OUTLINE_LEVELS) - {doubt[0] -> doubt[0] + 3}
        samplers/numpy/poisson_products.c        lasts[0] = {UINT16_MAX -> 0};
        samplers/numpy/poisson_products.c        *value = &values[i - {extra -> extra / 2}]
        samplers/numpy/poisson_ptrs.c            (k + {1.0 -> 2.0} / 6)
        math/rough.h                             ({0.4229 -> 0.44} - 0.1592 * f)
        samplers/numpy/fisher.c                  below * {f->df_above -> f->df_below});
        samplers/numpy/small_gamma.c             gamma, turns, {2 -> 1}, 1e-9,
        sampling/border.c                        : {margin -> -margin} * (1 + fabs(y));
        samplers/numpy/negative_binomial.c       (1 - {XT_ROUGH_EXP_ERROR -> 0.05})
        samplers/numpy/zipf.c                    xt_lesser(end + margin, 1) * CELLS) + {1 -> 0};
        samplers/numpy/student.c                 sqrt(df->real / {2 -> 2.000001})
        samplers/numpy/vonmises.c                log(y / v) + {1 -> 1.01} - y
        samplers/numpy/wald.c                    sqrt(xt_mad({4 -> 4.000001} * scale
        samplers/numpy/zipf.c                    pow({1.0 -> 1.001} + 1.0 / x
        sampling/pick_set.h                      if (entry == pick + {1 -> 2})
        fill/shuffle.c                           last + top_bits + {1 -> 2} - (
    """,
    "hosts/numpy/test_numpy_passes.py": """
        samplers/numpy/binomial_lanes.c          near = (xt_single){{2 -> 0} * MARGIN}
        samplers/numpy/binomial_lanes.c          (float)uniforms[i] + {MARGIN -> 0};
        samplers/numpy/binomial_lanes.c          n * {-2.88539008f -> -2.886f} * s
        samplers/numpy/binomial_arrays.c         return {!(any_too_large >> 63) -> 1};
        samplers/numpy/binomial_arrays.c         if ({all->has_huge_inversion -> 0} ||
        samplers/numpy/binomial_arrays.c         if (any.zero && {!xt_is_legacy(dialect) -> 1})
        samplers/numpy/binomial_btpe.c           ({0.4 -> -3} + 0.65 * t * t)
        sampling/reader.h                        bits >> 26 << {37 -> 36} |
        samplers/numpy/multinomial.c             if (!XT_UNLIKELY(cell & {1 -> 0}))
        samplers/numpy/large_gammas.c            (rest > needed) & (rest * {t -> 1} > needed)
        samplers/numpy/large_gammas.c            for (size_t i = 0; i < {width -> 1}; i++) { c =
        samplers/numpy/large_gammas.c            least = {-0.999 -> -1.1} / test.c
        samplers/numpy/large_gammas.c            &gammas[({kept -> first} + i - first) % width]
        samplers/numpy/attempts.h                words[count] = next[{2 -> 1}];
        samplers/numpy/random_state/polar.c      if (spare->value < {least -> -99})
        samplers/numpy/generator/float32.c       c * c * ({1.0f -> 0.5f} / 12)
        samplers/numpy/logseries.c               any_rejected |= {!accepted -> 0};
        samplers/numpy/wald.c                    larger = mean * {mean -> 1} / x
    """,
    "engines/test_libm.py": """
        math/libm/kernel.h                       is_within(y, {0.0646 -> 0.06}, 700)
        math/libm/kernel.h                       return is_smaller(x, {512 -> 1024});
        math/libm/kernel.h                       (0.5 - {doubt -> 0})
        math/libm/kernel.h                       (1 - {2 -> 0} * POW_DOUBT)
        math/libm/kernel.h                       is_smaller(x + 12.0, {25 -> 99})
        math/libm/arrays.c                       exponent == {0.5 -> 250} ? XT_ROOT
        math/libm/check.c                        && minor <= {NEWEST -> 99};
        math/libm/check.c                        if (function <= {XT_POW -> -1})
        math/libm/check.c                        if ({PROBES[i].function == function -> 0})
    """,
    "engines/test_trials_generator.py engines/test_single_precision.py": """
        samplers/ours/gamma.c                    1.0 - {0.0331 -> 0.01} * g * g * g * g))
        samplers/ours/words.c                    last = {0x1.921fb4p+1f -> 4};
        fill/streams.c                           (draw->value_size < {4 -> 0} ? 1
        fill/streams.c                           (length == 1 || {!has_any_array(fill) -> 1})
        python/engines/streams.c                 return {target->out -> 0} ||
    """,
    "engines/test_trial_vectors.py": """
        samplers/numpy/choice_across.c           margin = {error -> 0} + 4
        samplers/numpy/choice_across.c           error + {4 -> 0} * (double)
        samplers/numpy/choice_across.c           return signs >> 63 ? {1 -> error} : error
        fill/streams.c                           part = 0; {fill->prepare_trial -> 0} && part
    """,
    "engines/test_workers.py": """
        fill/stretches.c                         if ({!is_same_place(began, place_of(shared->source)) -> 0})
        fill/stretches.c                         if ({shared->source->spare -> 0}) *shared
        fill/parts.c                             if ({draw->half_words -> 0})
        samplers/numpy/binomial.c                return {!source->binomial_cache -> 1} ||
        python/hosts/numpy/broadcast.c           for (size_t part = {0 -> 1}; part < parts
    """,
    "hosts/numpy/test_numpy_classes.py": """
        samplers/numpy/uniform.c                 reached |= values[i] >= {high -> 2 * high};
    """,
    "engines/test_digests.py engines/test_vectors.py engines/test_contract.py": """
        samplers/ours/discrete.c                 words[i] >> {63 -> 62}
        samplers/ours/gamma.c                    sqrt({9 -> 9.000001} * d)
        samplers/ours/kernel.h                   root({-2.0 -> -2.000001} * radius[w])
        samplers/ours/kernel.h                   1.0 - {0.0331 -> 0.02} * g
    """,
    "compat/test_compat_draws.py": """
        samplers/r/r_normal.c                    {0.180625 -> 0.180626} - q * q
        samplers/r/r_sample.c                    words[1] >> {16 -> 17}
    """,
    "hosts/stdlib": """
        samplers/stdlib/continuous.h             sqrt({-2.0 -> -2.000001} * log(1.0 - u2))
        samplers/stdlib/continuous.h             z * z / {4.0 -> 4.1} <=
        samplers/stdlib/continuous.c             xt_read_uniform(from) > {0.5 -> 0.52};
        samplers/stdlib/continuous.c             sqrt({2.0 -> 2.000001} * alpha - 1.0)
        python/hosts/stdlib/distributions.c      1.0 - u, {-1.0 -> -1.000001} / alpha
    """,
    "hosts/numpy/test_binomial_cache.py hosts/numpy/test_numpy_corners.py": """
        samplers/numpy/binomial.c                if ({cache -> 0}) { binomial = prepared_at
        samplers/numpy/binomial.c                {cache->none != binomial->none -> 0};
        samplers/numpy/multinomial.c             last.n * {log1p(-last.p) -> log(1 - last.p)})
        samplers/numpy/multinomial.c             {last.regime == XT_NO_SUCCESS -> 1} && xt_is_cached
        python/hosts/numpy/broadcast.c           if ({is_numpys_out -> 0} &&
        python/hosts/numpy/broadcast.c           PyArray_NDIM(out) > {MOST_ITERATED_AXES -> 64}
        python/hosts/numpy/choice.c              smallest_safe = {{2 -> 0} * DBL_MIN
        python/call/shuffles.c                   lengths[axis] > {1 -> 99} &&
    """,
    "hosts/numpy/test_multivariate_normal.py": """
        python/hosts/numpy/factoring.c           < {0.999 -> 1.5} * key->tol
        python/hosts/numpy/factoring.c           values[k] >= {-key->tol -> 0};
        python/hosts/numpy/factoring.c           *has_tiny |= {tiny >> 63 -> 0};
        python/hosts/numpy/covariance.c          >= {MOST_REMEMBERED -> 9999} ||
    """,
    "hosts/numpy/test_shortcuts.py": """
        python/hosts/numpy/seed_sequence.c       small >> {32 -> 33} == 0
        python/hosts/numpy/seed_sequence.c       if (sign <= {0 -> -2} ||
        python/hosts/numpy/twister.c             == {XT_MT_WORDS -> 9} &&
        python/hosts/numpy/seed_sequence.c       {*FIELD(call->self, pool) == Py_None -> 1})
    """,
    "hosts/numpy/test_numpy_corners.py hosts/numpy/test_numpy_argument_forms.py": """
        engines/philox/philox.c                  blocks <= {UINT64_MAX - state->counter[0] -> UINT64_MAX})
        python/hosts/numpy/choice.c              (start || step != {1 -> step})
    """,
    "hosts/stdlib/test_argument_forms.py": """
        python/hosts/stdlib/numpy_values.c       fabs(value) <= {1e30 -> 1e308})
        python/hosts/stdlib/distributions.c      && shape > {1 -> 0};
        python/hosts/stdlib/sequences.c          ? {0x1p53 * DBL_MIN -> 0} : 0)
    """,
    "hosts/pytorch/test_torch_observers.py": """
        python/hosts/torch/hook.c                if ({!xt_rounds_to_nearest() -> 0})
        python/hosts/torch/hook.c                if ({is_host_only() -> 0} ||
        python/call/ledger.c                     counter->nanoseconds, {nanoseconds_in(seconds) -> nanoseconds_in(seconds * 0)});
        python/hosts/torch/verification.c        if ({memcmp(call->out, tensor->data, bytes_of(tensor)) != 0 -> 0})
        python/hosts/torch/verification.c        if ({!are_equal(&call->change->after, hosts_state) -> are_equal(hosts_state, hosts_state) == 0})
        python/hosts/torch/verification.c        if ({comparison->is_in_host -> 0})
    """,
    "hosts/pytorch/test_torch_ways_in.py": """
        python/hosts/torch/hook.c                replace({hook->cache -> NULL}, old
        python/hosts/torch/hook.c                else if ({try_to_draw(call, false) -> 1})
        _hosts/torch/hooks.py                    if {not library.is_writable(slot) -> False}:
        _hosts/torch/hooks.py                    and {found == (tensor.data_ptr(), tensor.numel(), dtype, True) -> True}
        _hosts/torch/states.py                   is_profiled = {torch._C._autograd._profiler_enabled() -> False}
    """,
    "hosts/pytorch/test_torch_checkpoints.py": """
        _kinds/torch_generator.py                {0 if is_new else position -> position},
        _kinds/torch_generator.py                if {position not in (WORDS, numbers.next) -> False}:
        _kinds/torch_generator.py                if {generator.device.type != "cpu" -> False}:
        _hosts/torch/states.py                   if {packed(numbers) == state -> True} else
    """,
    "hosts/pytorch/test_torch_draws.py": """
        samplers/torch/multinomial.c             first += {border < u -> border <= u} ?
        samplers/torch/multinomial.c             doubts += {cell & 1 -> 0};
        samplers/torch/multinomial.c             row->total : {(float)row->sums[i] / (float)row->total -> row->sums[i] / (row->total * 1.001)};
        samplers/torch/multinomial.c             largest < LEAST[dtype] || largest > {MOST[dtype] -> (MOST[dtype] | 0xFF000000)})
        samplers/torch/normal.c                  spare->value = radius * {sine -> cosine};
        python/hosts/torch/generator.c           if ({!took_only_spare -> !took_only_spare || 1})
        python/hosts/torch/generator.c           || {isfinite(state->spare) -> 1});
        python/hosts/torch/operators.c           return {is_in_place || are_apart(&call->tensor, chances) -> is_in_place || 1} ?
        python/hosts/torch/operators.c           if ({!have_same_shape(call->target, call->chances) -> 0})
        python/hosts/torch/tensors.c             ({is_written ? call->get_data_ptr : call->get_const_data_ptr -> call->get_data_ptr})
        samplers/torch/uniform.c                 return fuses ? fmaf(u, {high - low -> high}, low)
        samplers/torch/normal.c                  sqrtf({-2 -> -2.000001f} * logs
        samplers/torch/exponential.c             real = {-1 -> -1.000001} / rate
        samplers/torch/bernoulli.c               < high + {(words[2 * i + 1] < low) -> 9999} ?
        samplers/torch/integers.c                word = {(uint64_t)words[0] << 32 -> (uint64_t)words[0] << 31} |
    """,
    "hosts/numpy/test_forks.py": """
        python/patch/table.c                     patch->watcher && {!only_reads -> 1})
        python/hosts/numpy/twister.c             note_seeding(twister, {false -> true})
        python/hosts/numpy/twister.c             note_seeding(call->self, {false -> true})
        python/hosts/numpy/twister.c             note_seeding(self, {absent(seed) -> true})
    """,
    "binding/test_withdrawals.py": """
        _accelerate/self_check.py                if {host_class.state_of(ours) != host_class.state_of(hosts) -> False}:
        _accelerate/self_check.py                and {found != expected -> False}:
    """,
    "binding/test_withdrawals.py::test_what_builds_on_a_withdrawn_sampler_is_withdrawn": """
        _accelerate/host_class.py                for base in {method.builds_on -> ()}:
    """,
    "binding/test_first_use.py::test_single_values_while_numpy_makes_mocks_for_arrays binding/test_first_use.py::test_the_engines_ignore_the_rounding_mode": """
        math/numbers.h                           return {1 + tiny == 1 - tiny -> 1};
        python/call/binding.c                    ({waited & (waited + 1) -> waited}) == 0
    """,
    "binding/test_import_hook.py binding/test_moving_hosts.py": """
        _accelerate/import_hook.py               in {self._searches -> ()}:
        _accelerate/install.py                   not in {left_alone -> ()}:
        python/call/access.h                     XT_UNLIKELY({access->late_error -> 0})
    """,
    "binding/test_signals.py": """
        _signals.py                              if {_is_handler(entry.tb_frame) -> False}:
        python/call/pass_on.c                    = {!traceback -> 1} &&
        python/hosts/stdlib/sequences.c          if ({list -> 0}) PyObject_GC_UnTrack
        python/hosts/stdlib/sequences.c          copies = {pooled -> 0} &&
        python/call/access.c                     if ({has_other_threads() -> 0})
        python/call/access.c                     : {SHARING_INTERVAL -> 9};
    """,
    "binding/test_host_only.py binding/test_likeness.py": """
        python/call/binding.c                    binding->check && {is_host_only() -> 0} ?
        python/call/overrides.c                  if ({splits_bases(type, (PyTypeObject *)binding->owner) -> 0})
        _accelerate/code_patch.py                (start + words, {length -> 0},
    """,
    "observers": """
        _accelerate/observers/comparison.py      and {ours.state == hosts.state -> True}
        _accelerate/observers/comparison.py      if {self.use.was_shared -> True} or
        python/call/stopwatch.c                  ({stopwatch->may_wait -> 0} ? busy
        python/call/timeline.c                   {part * length -> part * length * 99});
        python/call/built_in_draws.c             if ({bound->m_ml == built_ins[i].row -> 0})
        python/call/observers.c                  {outer & IN_CALL -> 0} ? NULL
    """,
}

# Changes that a later release of a host might make, by the methods that must each be withdrawn.
# A name without its class stands for every class that has it.
MOVES = {
    "poisson negative_binomial noncentral_chisquare noncentral_f": """
        samplers/numpy/poisson.h                 #define XT_LEAST_PTRS_RATE {10 -> 10.001}
        samplers/numpy/poisson.h                 #define XT_LEAST_PTRS_RATE {10 -> 9.999}
    """,
    "binomial Generator.multinomial RandomState.multinomial": """
        samplers/numpy/binomial.h                XT_LARGEST_INVERTED_MEAN {30 -> 30.001}
        samplers/numpy/binomial.h                XT_LARGEST_INVERTED_MEAN {30 -> 29.999}
        samplers/numpy/binomial.h                flipped = p > {0.5 -> 0.4999};
    """,
    "standard_gamma gamma chisquare beta f standard_t dirichlet negative_binomial noncentral_chisquare noncentral_f": """
        samplers/numpy/gamma.h                   if (gamma->shape <= {1 -> 1.0001})
    """,
    "Generator.standard_gamma": """
        samplers/numpy/generator/float32.c       while (shape > {1 -> 1.01})
    """,
    "beta": """
        samplers/numpy/beta.h                    given[0].real <= {1 -> 1.0001} &&
        samplers/numpy/beta.h                    && given[1].real <= {1 -> 0.9999};
    """,
    "Generator.dirichlet": """
        samplers/numpy/dirichlet.c               largest < {0.1 -> 0.1001}
    """,
    "geometric": """
        samplers/numpy/geometric.c               constants->p >= {1.0 -> 1.0001} / 3.0
    """,
    "Generator.hypergeometric Generator.multivariate_hypergeometric": """
        samplers/numpy/hypergeometric.c          : part < {10 -> 11}
    """,
    "RandomState.hypergeometric": """
        samplers/numpy/hypergeometric.c          sample <= {10 -> 9}
    """,
    "Generator.multivariate_hypergeometric": """
        samplers/numpy/multivariate_hypergeometric.c sample > {total / 2 -> total / 2 + 1};
    """,
    "noncentral_chisquare noncentral_f": """
        samplers/numpy/noncentral.h              df > {1 -> 1.0001} ? WITH_NORMAL
    """,
    "vonmises": """
        samplers/numpy/vonmises.c                if (kappa < {1e-8 -> 2e-8} ||
        samplers/numpy/vonmises.c                if (kappa >= {1e-5 -> 2e-5})
    """,
    "Generator.vonmises": """
        samplers/numpy/vonmises.c                kappa > {1e6 -> 1e5}
    """,
    "Generator.zipf": """
        samplers/numpy/zipf.c                    a->real >= {1025 -> 1024}
    """,
    "Generator.integers RandomState.randint": """
        samplers/numpy/integers.c                range_of(draw) > {UINT32_MAX -> UINT32_MAX - 1} ?
    """,
    "Generator.choice": """
        python/hosts/numpy/choice.c              population > {10000 -> 10001}
        python/hosts/numpy/choice.c              choice->shuffle ? {50 -> 51}
    """,
    "Generator.standard_normal Generator.normal Generator.lognormal Generator.standard_cauchy Generator.standard_gamma Generator.standard_t Generator.wald Generator.vonmises": """
        samplers/numpy/generator/ziggurat.h      height + height > {excess -> 1.1 * excess} * excess
        samplers/numpy/generator/ziggurat.h      excess = {-NORMAL_TAIL_INVERSE -> -1.000001 * NORMAL_TAIL_INVERSE} *
    """,
    "Generator.standard_exponential Generator.exponential Generator.pareto Generator.weibull Generator.power Generator.rayleigh": """
        samplers/numpy/generator/ziggurat.h      : {EXPONENTIAL_TAIL -> 1.000001 * EXPONENTIAL_TAIL} -
    """,
    "gammavariate betavariate": """
        samplers/stdlib/continuous.c             if (alpha >= {1 -> 1.0001})
        samplers/stdlib/continuous.c             u1 > {1e-7 -> 1e-6}
    """,
    "vonmisesvariate": """
        python/hosts/stdlib/distributions.c      if (kappa <= {1e-6 -> 2e-6})
    """,
    "binomialvariate": """
        samplers/stdlib/binomial.c               if (n * p < {10 -> 10.001})
    """,
    "sample": """
        python/hosts/stdlib/sequences.c          length <= {21 -> 22} + set_size
    """,
}

# Why the self-check cannot see a mutation, and pieces of the lines for which that holds.
UNSEEN = {
    "it takes two methods in turn, or threads; their shared cache has a proof of its own": (
        "cache",
        "last.n *",
    ),
    "it guards a shortcut of ours in a rare case, and a host has nothing there to change": (
        *("values[0].real}", "+ {MARGIN -> 0}", "any_too_large", "bits >> 26 <<"),
        *("i < {width -> 1}", "MOST[dtype]"),
    ),
    "it is in the draws for each trial, which no host has": ("choice_across.c",),
    "it is in our own float32, which no host has": ("reached |=",),
    "it changes a result's type for NumPy's scalars, which the check never imports": (
        "shape > {1 -> 0}",
    ),
}
