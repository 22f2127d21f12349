"""Each C function as an import, and as a method of the object that it takes first."""
from dataclasses import dataclass, field
from typing import Iterator

from ..meanings import OPTIONAL
from ..model import Function, Header, Variable
from ..roles import Role, Use, describing, is_grid, parameter_uses
from .names import Names, block, camel, pascal, summary

BY_HAND = {"nfk_blob_get", "nfk_world_events", "nfk_pool_tasks"}  # in Runtime/, with the calls that create objects
USUAL_WITHOUT_DEFINITION = {"nfk_bake", "nfk_group_create", "nfk_import", "nfk_query_create", "nfk_query_path"}


def result_type(names: Names, function: Function) -> str:
    return names.native_of(function.name, Variable("", function.result))


def extern(names: Names, header: Header, function: Function) -> list[str]:
    library = {"navfolk": "Core"}.get(header.library, pascal(header.name))
    parameters = [f"{names.native_of(function.name, each)} {camel(each.name)}" for each in function.parameters]
    return [
        f"[DllImport({library}Library, CallingConvention = CallingConvention.Cdecl)]",
        f"public static extern {result_type(names, function)} {function.name}({', '.join(parameters)});",
    ]


def owner(names: Names, function: Function) -> str:
    first = function.parameters[0].type.base if function.parameters else ""
    return pascal(first) if first in names.api.opaques else "Nfk"


@dataclass
class Output:
    kind: str
    name: str
    value: str


@dataclass
class Method:
    """The parts of a wrapper, gathered from each parameter in turn."""

    names: Names
    function: Function
    uses: list[Use]
    parameters: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    scopes: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)

    def argument(self, use: Use) -> str:
        kind, name = use.variable.type, camel(use.name)
        if use.role is Role.OBJECT and use is self.uses[0]:
            return "call.Handle"
        if use.role is Role.SIZE and use.subject:
            return f"(uint)sizeof({self.names.native(use.subject.type)[:-1]})"
        if use.role is Role.COUNT and use.subject:
            share = f" / {use.items_each}" if use.items_each > 1 else ""
            return self.length(use.subject) + share
        if use.role is Role.OUTPUT:
            return self.output(use)
        if use.role is Role.ARRAY:
            return self.array(use)
        if use.role is Role.VALUE:
            self.parameters.append(f"{self.names.native_of(self.function.name, use.variable)} {name}")
            return name
        self.parameters.append(f"{self.names.item(kind)} {name}")
        if use.role is Role.INPUT and self.names.has_twin(kind.base):
            return f"{name} == null ? null : {self.names.pinned_array(kind, f'new[] {{ {name} }}')}"
        return {Role.TEXT: f"pins.Text({name})", Role.INPUT: f"&{name}"}[use.role]

    def output(self, use: Use) -> str:
        kind, local = use.variable.type, f"native{pascal(use.name)}"
        item, native = self.names.item(kind), self.names.native(kind)[:-1]
        pointer = local if kind.pointers == 2 else f"&{local}"
        if kind.base in self.names.api.opaques:
            value = f"{local} == IntPtr.Zero ? null : new {item}({local}, this)"
        elif item == "string":
            value = f"NfkMarshal.Text({local})"
        elif self.names.has_twin(kind.base):
            value = (f"{local} == null ? null : " if kind.pointers == 2 else "") + f"{item}.FromNative({pointer})"
        else:
            value = f"{local} == null ? default({item}) : *{local}" if kind.pointers == 2 else local
        self.before.append(f"{native} {local} = {'null' if native.endswith('*') else f'default({native})'};")
        self.outputs.append(Output(item, camel(use.name), value))
        return f"&{local}"

    def array(self, use: Use) -> str:
        """Plain items cross as a span, and any others as an array that is converted."""
        kind, name, local = use.variable.type, camel(use.name), f"native{pascal(use.name)}"
        item, native = self.names.item(kind), self.names.native(kind)
        self.before += self.length_check(use)
        if self.is_span(use.variable):
            self.parameters.append(f"{'ReadOnlySpan' if kind.const else 'Span'}<{item}> {name}")
            self.scopes.append(f"fixed ({native} {local} = {name})")
            return local
        self.parameters.append(f"{item}[] {name}")
        if kind.const:
            return self.names.pinned_array(kind, name)
        self.before.append(f"var filled = new {native[:-1]}[{self.length(use.variable)}];")
        self.scopes.append(f"fixed ({native} {local} = filled)")
        self.after.append(f"for (int i = 0; i < filled.Length; i++) {name}[i] = {item}.FromNative({local} + i);")
        return local

    def is_span(self, array: Variable) -> bool:
        return not self.names.has_twin(array.type.base) and array.type.base != "char"

    def length(self, array: Variable) -> str:
        return f"(uint){camel(array.name)}.Length" if self.is_span(array) else f"NfkMarshal.Length({camel(array.name)})"

    def length_check(self, use: Use) -> list[str]:
        length, name = self.length(use.variable), f"nameof({camel(use.name)})"
        if count := describing(self.uses, Role.COUNT, use.variable):
            is_grouped = count.items_each > 1 and use.variable.type.const
            return [f"NfkMarshal.RequireMultiple({length}, {count.items_each}, {name});"] if is_grouped else []
        leaders = [self.length(each.subject) for each in self.uses if each.role is Role.COUNT and each.subject]
        if not leaders and not is_grid(self.uses):
            raise SystemExit(f"{self.function.name}: nothing says how long `{use.name}` is; see tools/mirror/roles.py")
        return [f"NfkMarshal.RequireLength({length}, {leaders[0] if leaders else '(ulong)columns * rows'}, {name});"]


def signature(method: Method, outputs: list[Output]) -> str:
    """A last parameter may be left out if zero, or a null definition, stands for the usual."""
    parameters = method.parameters + [f"out {each.kind} {each.name}" for each in outputs]
    last = parameters[-1].split()[-1] if parameters and not outputs else ""
    has_default = last in OPTIONAL or last == "def" and method.function.name in USUAL_WITHOUT_DEFINITION
    return ", ".join(parameters) + (" = default" if has_default else "")


def method_name(names: Names, function: Function) -> str:
    name, first = pascal(function.name), owner(names, function)
    return name.removeprefix(first if name.startswith(first) else "Nfk")


def wrapper(names: Names, function: Function) -> tuple[Method, list[str]]:
    """One that returns a status is named Try..., and throws nothing."""
    method = Method(names, function, parameter_uses(names.api, function))
    call = f"NfkNative.{function.name}({', '.join(method.argument(use) for use in method.uses)})"
    result = "string" if function.result.is_text else result_type(names, function)
    call = f"NfkMarshal.Text({call})" if function.result.is_text else call
    after = method.after + [f"{each.name} = {each.value};" for each in method.outputs]
    if result == "void":
        body = [f"{call};", *after]
    else:
        body = [f"var result = {call};", *after, "return result;"] if after else [f"return {call};"]
    scopes = ["using (NfkCall call = Enter())"] if "call.Handle" in call else []
    scopes += (["using (var pins = new NfkPins())"] if "pins" in call else []) + method.scopes
    body = names.loading(function) + method.before + (scopes[:-1] + block(scopes[-1], [body]) if scopes else body)
    parameters = signature(method, method.outputs)
    name = ("Try" if result == "NfkStatus" else "") + method_name(names, function)
    static = "static " if owner(names, function) == "Nfk" else ""
    return method, block(f"public {static}{result} {name}({parameters})", [body])


def throwing(method: Method) -> list[str]:
    """Its first output is its result."""
    name = method_name(method.names, method.function)
    first, others = method.outputs[:1], method.outputs[1:]
    parameters = signature(method, others)
    arguments = [each.split()[-1] for each in method.parameters] + [f"out {each.name}" for each in method.outputs]
    body = [f"{each.kind} {each.name};" for each in first] + [f"Check(Try{name}({', '.join(arguments)}));"]
    body += [f"return {each.name};" for each in first]
    return block(f"public {first[0].kind if first else 'void'} {name}({parameters})", [body])


def wrappers(names: Names, function: Function) -> Iterator[list[str]]:
    if function.name.removesuffix("_destroy") in names.api.opaques:
        yield [f"private protected override void Destroy() => NfkNative.{function.name}(handle);"]
    elif function.name.removesuffix("_error") in names.api.opaques:
        getter = (
            f"get {{ using (NfkCall call = Enter()) return NfkMarshal.Text(NfkNative.{function.name}(call.Handle)); }}"
        )
        yield summary(function.comment) + block("public override string Error", [[getter]])
    elif not (function.name in BY_HAND or function.name.endswith("_init") or function.result.base in names.api.opaques):
        method, lines = wrapper(names, function)
        if function.result.base == "nfk_status":
            yield summary(function.comment) + throwing(method)
        yield summary(function.comment) + lines
