"""Making comprehensions and inner functions part of their function's own code.

Numba's pass for this goes on to drop what it takes for dead code, including a store through a
helper's slice of memory, and to fill arrays from comprehensions without a check on their length.
"""

from typing import Any

from numba.core import analysis, compiler_machinery, inline_closurecall, ir, ir_utils, postproc

from arena.jit.flow import variables_read
from arena.jit.refusals import RefusalError

_MOST_CALLS = 100


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class InlineInnerFunctions(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "arena_inline_inner_functions"

    def __init__(self) -> None:
        compiler_machinery.FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        if _inline_calls(code):
            ir_utils.merge_adjacent_blocks(code.blocks)
            for label in analysis.compute_cfg_from_blocks(code.blocks).dead_nodes():
                del code.blocks[label]
            ir_utils.remove_dels(code.blocks)
            while _drop_unused_definitions(code):
                pass
            code.blocks = ir_utils.rename_labels(code.blocks)
        postproc.PostProcessor(code).run()
        ir_utils.fixup_var_define_in_scope(code.blocks)
        return True


def _inline_calls(code: Any) -> bool:
    waiting, count = list(code.blocks.items()), 0
    while waiting:
        _, block = waiting.pop()
        for place, step in enumerate(block.body):
            if isinstance(step, ir.Assign) and getattr(step.value, "op", None) == "call":
                called = ir_utils.guard(ir_utils.get_definition, code, step.value.func)
                if getattr(called, "op", None) == "make_function":
                    count += 1
                    if (
                        count > _MOST_CALLS
                        or step.value.kws
                        or len(step.value.args) != called.code.co_argcount
                    ):
                        what = "calls an inner function by keyword or from itself; move it to the top of the file"
                        raise RefusalError.at(step.loc.filename, step.loc.line, what)
                    inline_closurecall.inline_closure_call(
                        code, code.func_id.func.__globals__, block, place, called, work_list=waiting
                    )
                    break
    return count > 0


def _drop_unused_definitions(code: Any) -> bool:
    """Remove what is left of functions that are no longer called. None of these steps could raise."""
    used = {
        each.name for block in code.blocks.values() for step in block.body for each in variables_read(step)
    }

    def is_unused(step: Any) -> bool:
        if not isinstance(step, ir.Assign) or step.target.name in used:
            return False
        return isinstance(step.value, ir.Var | ir.Const) or getattr(step.value, "op", None) in (
            "make_function",
            "build_tuple",
        )

    before = sum(len(block.body) for block in code.blocks.values())
    for block in code.blocks.values():
        block.body = [step for step in block.body if not is_unused(step)]
    return before > sum(len(block.body) for block in code.blocks.values())
