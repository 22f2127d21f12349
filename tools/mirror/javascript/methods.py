"""Each C function as a method, which takes and returns plain values and throws on failure."""
from dataclasses import dataclass, field
from typing import Iterator

from ..model import Function, Variable
from ..roles import Role, Use, describing, is_grid, parameter_uses, singular
from .names import block, camel, documentation, home, pascal, subject_handle
from .values import COLUMNS, Values

DEFAULTS = {"facing": "[0, 0, 0]", "by": "null", "navmesh": "0"}  # of parameters that come last
OPTIONAL_TEXTS = {"group", "profile", "squad"}


@dataclass
class Parameter:
    name: str
    kind: str
    default: str = ""


@dataclass
class Output:
    name: str
    kind: str
    value: str
    is_record: bool = False


@dataclass
class Method:
    """The parts of a method, gathered from each parameter in turn."""

    values: Values
    function: Function
    uses: list[Use]
    parameters: list[Parameter] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    listed: Variable | None = None  # the array that the function fills up to a capacity

    def argument(self, use: Use) -> str:
        if use.role is Role.OBJECT:
            return "scope.address" if use.variable.type.base == "nfk_world" else "this.address"
        if use is self.uses[min(1, len(self.uses) - 1)] and subject_handle(self.values.api, self.function):
            return "this.id"
        if use.role is Role.SIZE and use.subject:
            return f"{self.values.item(use.subject.type.base).codec}.size"
        if use.role is Role.COUNT and use.subject:
            count = self.count(use, use.subject)
            return f"BigInt({count})" if use.variable.type.base == "uint64_t" else count
        if use.role is Role.ARRAY:
            return self.given_array(use.variable) if use.variable.type.const else self.filled_array(use.variable)
        if use.role is Role.OUTPUT:
            return self.output(use.variable)
        return self.given_record(use.variable) if use.role is Role.INPUT else self.given_value(use.variable)

    def given_value(self, variable: Variable) -> str:
        value, name = self.values.of(self.function.name, variable), camel(variable.name)
        if variable.type.is_text and name not in OPTIONAL_TEXTS:
            self.parameters.append(Parameter(name, "string"))
            return f'codec.requiredText({name}, "{name}")'
        self.parameters.append(Parameter(name, value.given, DEFAULTS.get(name, "")))
        if self.values.is_scalar(variable.type):
            return f'{value.codec}.lower({name}, "{name}", scope)'
        return f'codec.put({value.codec}, {name}, "{name}", scope)'

    def getter(self, base: str) -> Function | None:
        """The call that gives what this one edits, so that fields which the program leaves out keep their values."""
        api = self.values.api
        if self.function.name.endswith("_set_def") or not api.initialiser(api.structs[base]):
            getter = api.functions.get(self.function.name.replace("_set_", "_get_"))
            return getter if getter is not self.function else None
        return None

    def given_record(self, variable: Variable) -> str:
        value, name = self.values.item(variable.type.base), camel(variable.name)
        if getter := self.getter(variable.type.base):
            arguments = [*self.arguments, f"{name}At", f"{value.codec}.size"][: len(getter.parameters)]
            self.parameters.append(Parameter(name, value.given))
            self.before += [
                f"const {name}At = allocate({value.codec}.size);",
                f"scope.check(wasm.{getter.name}({', '.join(arguments)}));",
                f'{value.codec}.write({name}At, {name}, "{name}", scope);',
            ]
            return f"{name}At"
        pointer = f'codec.put({value.codec}, {name}, "{name}", scope)'
        if "null definition stands for the last" in self.function.comment:
            self.parameters.append(Parameter(name, f"{value.given} | null", "null"))
            return f"{name} === null ? 0 : {pointer}"
        has_defaults = self.values.api.initialiser(self.values.api.structs[variable.type.base])
        self.parameters.append(Parameter(name, value.given, "{}" if has_defaults else ""))
        return pointer

    def count(self, use: Use, subject: Variable) -> str:
        if subject is self.listed:
            return "capacity"
        name = camel(subject.name)
        return f'list.groups({name}List, {use.items_each}, "{name}")' if use.items_each > 1 else f"{name}List.length"

    def length_of_follower(self, array: Variable) -> str:
        if is_grid(self.uses):
            return " * ".join(f'codec.uint32.lower({side}, "{side}", scope)' for side in ("columns", "rows"))
        for use in self.uses:
            if use.role is Role.COUNT and use.subject:
                return f"{camel(use.subject.name)}List.length"
        raise SystemExit(f"{self.function.name}: nothing says how long `{array.name}` is; see tools/mirror/roles.py")

    def given_array(self, array: Variable) -> str:
        value, name = self.values.list_of(array.type.base), camel(array.name)
        self.parameters.append(Parameter(name, value.given))
        self.before.append(f'const {name}List = {value.codec}.put({name}, "{name}", scope);')
        if not describing(self.uses, Role.COUNT, array):
            self.before.append(f'list.requireLength({name}List.length, {self.length_of_follower(array)}, "{name}");')
        return f"{name}List.at"

    def filled_array(self, array: Variable) -> str:
        value, name = self.values.list_of(array.type.base), camel(array.name)
        if count := describing(self.uses, Role.COUNT, array):
            self.listed = array
            self.outputs.append(Output(name, value.got, f"list.fetch({value.codec}, {count.items_each}, run, scope)"))
            return "at"
        length, into = self.length_of_follower(array), ""
        if array.type.base in COLUMNS:
            self.parameters.append(Parameter("into", f"{value.got} | null", "null"))
            into = ", into"
        self.before.append(f"const {name}At = allocate({value.codec}.itemSize * {length});")
        self.outputs.append(Output(name, value.got, f"{value.codec}.read({name}At, {length}, scope{into})"))
        return f"{name}At"

    def output(self, variable: Variable) -> str:
        base, name = variable.type.base, camel(variable.name)
        if base in self.values.api.opaques:
            self.before.append(f"const {name}At = allocate(codec.uint32.size);")
            created = f"new {pascal(base)}(scope, getUint32({name}At), wasm.{base}_destroy)"
            self.outputs.append(Output(name, pascal(base), created))
            return f"{name}At"
        value = self.values.item(base)
        is_borrowed = variable.type.pointers == 2 and base != "char"
        self.before.append(f"const {name}At = allocate({'codec.uint32' if is_borrowed else value.codec}.size);")
        read = f"{value.codec}.read({f'getUint32({name}At)' if is_borrowed else f'{name}At'}, scope)"
        if value.got.endswith(" | null"):
            self.outputs.append(Output(name, value.got.removesuffix(" | null"), f"{read}!"))
        else:
            self.outputs.append(Output(name, value.got, read, is_borrowed))
        return f"{name}At"

    @property
    def is_question(self) -> bool:
        """Whether finding nothing is an answer, which is returned with its status."""
        return home(self.values.api, self.function)[0] == "Query" and self.function.result.base == "nfk_status"

    def statements(self) -> Iterator[str]:
        """Those that make the call. A result that is not a status becomes an output."""
        result = self.function.result
        call = f"wasm.{self.function.name}({', '.join(self.arguments)})"
        if self.listed and result.base == "nfk_status":
            total = self.outputs.pop().value  # the count comes last
            yield f"const run = (at: number, capacity: number) => (scope.check({call}), Number({total}));"
        elif self.listed:
            yield f"const run = (at: number, capacity: number) => {call};"
        elif self.is_question:
            yield f"const status = {call};"
        elif result.base in ("nfk_status", "void"):
            yield f"{call};" if result.base == "void" else f"scope.check({call});"
        else:
            yield from self.valued_statements(call)

    def valued_statements(self, call: str) -> Iterator[str]:
        result = self.function.result
        value = self.values.of(self.function.name, Variable("", result, comment=self.function.comment))
        if result.is_text and "null past" not in self.function.comment:
            self.outputs.insert(0, Output("result", "string", f'{value.codec}.lift({call}, scope) ?? ""'))
        elif self.values.is_scalar(result):
            self.outputs.insert(0, Output("result", value.got, f"{value.codec}.lift({call}, scope)"))
        else:
            yield f"const resultAt = allocate({value.codec}.size);"
            yield f"wasm.{self.function.name}({', '.join(['resultAt', *self.arguments])});"
            self.outputs.insert(0, Output("result", value.got, f"{value.codec}.read(resultAt, scope)"))

    def result(self) -> Output:
        if not self.outputs:
            return Output("", "void", "")
        if len(self.outputs) == 1 and (self.outputs[0].is_record or not self.is_question):
            whole = self.outputs[0]
        else:
            kinds = "; ".join(f"{each.name}: {each.kind}" for each in self.outputs)
            values = ", ".join(f"{each.name}: {each.value}" for each in self.outputs)
            whole = Output("", f"{{{kinds}}}", f"{{{values}}}")
        if not self.is_question:
            return whole
        found = '"ok" | "blocked"' if "NFK_BLOCKED" in self.function.comment else '"ok"'
        answer = f"this.answer(status, [{found.replace(' |', ',')}], () => ({whole.value}))"
        return Output("", f"Answer<{whole.kind}, {found}>", answer)

    def signature(self) -> str:
        parts: list[str] = []
        may_default = True
        for each in reversed(self.parameters):
            may_default = may_default and bool(each.default)
            parts.insert(0, f"{each.name}: {each.kind}" + (f" = {each.default}" if may_default else ""))
        return ", ".join(parts)


def method(values: Values, function: Function) -> list[str]:
    parts = Method(values, function, parameter_uses(values.api, function))
    for use in parts.uses:
        parts.arguments.append(parts.argument(use))
    body = parts.before + list(parts.statements())
    result = parts.result()
    body += [f"return {result.value};"] if result.value else []
    heading = f"{home(values.api, function)[1]}({parts.signature()}): {result.kind}"
    call = block("return this.call((scope) =>", body, "});")
    return documentation(values.api, function.comment) + block(heading, call)


def method_for_one(values: Values, function: Function) -> tuple[str, list[str]] | None:
    """Of a bulk call such as nfk_agent_get_poses, the class of its handles, and a method such as `getPose` for that."""
    uses = parameter_uses(values.api, function)
    roles = [Role.OBJECT, Role.ARRAY, Role.COUNT, Role.ARRAY, Role.SIZE]
    if [use.role for use in uses] != roles or not values.is_handle(uses[1].variable.type.base):
        return None
    array, name = uses[3].variable, home(values.api, function)[1]
    value, item = values.item(array.type.base), camel(singular(array.name))
    name = name if array.type.base.endswith("s") else name.removesuffix("s")
    call = f'wasm.{function.name}(scope.address, codec.put(codec.uint32, this.id, "id", scope), 1, at, '
    call = f"scope.check({call}{value.codec}.size));"
    if array.type.const:
        heading = f"{name}({item}: {value.given}): void"
        body = [f'const at = codec.put({value.codec}, {item}, "{item}", scope);', call]
    else:
        heading = f"{name}(): {value.got}"
        body = [f"const at = allocate({value.codec}.size);", call, f"return {value.codec}.read(at, scope);"]
    lines = block(heading, block("return this.call((scope) =>", body, "});"))
    return pascal(uses[1].variable.type.base), documentation(values.api, function.comment) + lines
