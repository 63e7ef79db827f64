#include "profiled_call.h"
#include "method.h"

bool find_label(PyObject *profiled_by, Binding *binding) {
    if (binding->label.title == binding->title)
        return true;
    PyObject *title;
    if (!call_observer(profiled_by, PyTuple_Pack(1, binding->tag), &title))
        return false;
    if (title)
        snprintf(binding->title, sizeof binding->title, "%s", PyBytes_AS_STRING(title));
    binding->label = label_of(title ? binding->title : binding->method.name, "", "");
    Py_XDECREF(title);
    return true;
}

static PyObject *describe_reason(const ObservedCall *call, Why why) {
    const Binding *binding = call->binding;
    const char *name = why.place == NO_PLACE ? NULL : binding->method.signature[why.place].name;
    PyObject *culprit = call->self;
    if (name)
        culprit = why.place < call->count ? call->args[why.place] : NULL;
    for (Py_ssize_t i = 0; name && call->keywords && i < PyTuple_GET_SIZE(call->keywords); i++)
        if (place_of_keyword(binding, PyTuple_GET_ITEM(call->keywords, i)) == why.place)
            culprit = call->args[call->count + i];
    return Py_BuildValue(culprit ? "OszO" : "Osz", binding->tag, REASON_WORDS[why.reason], name,
                         culprit);
}

PyObject *report_reason(PyObject *profiled_by, const ObservedCall *call, Why why,
                        PyObject *result) {
    if (!call->binding->check)
        return result; /* an engine's unusual call, which is still our own work */
    const Stopwatch stopwatch = start_own_work();
    PyObject *answer;
    if (!call_observer(profiled_by, describe_reason(call, why), &answer))
        Py_CLEAR(result);
    else if (!answer)
        count_in_profiles(call->binding->label.title, "the reason could not be found out", "");
    Py_XDECREF(answer);
    stop_own_work(&stopwatch);
    return result;
}
