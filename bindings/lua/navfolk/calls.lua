-- Makes a Lua function of each C function that api.lua describes.
local ffi = require("ffi")
local module = (...):match("(.*)%.")
local api = require(module .. ".api")
local C = require(module .. ".library")
local Owned = require(module .. ".owned")
local records = require(module .. ".records")
local values = require(module .. ".values")
local codecs = values.codecs

-- A query returns these statuses, where any other raises an error. The value is whether it still has a result.
local ANSWERS = { ok = true, blocked = true, off_mesh = false, unreachable = false, out_of_budget = false }

local calls = {}
local classes = { module = {}, nfk_world = {}, nfk_query = {}, nfk_checkpoint = {} }
calls.classes = classes

-- The objects that a program holds are empty tables, so that it can add fields of its own, and reach no pointer.
local owners = setmetatable({}, { __mode = "k" })

-- The calls under way. The compiler may let go of a local as soon as Lua, though not C, is done with it.
local running = {}

function calls.wrap(owner)
    local object = setmetatable({}, { __index = classes[owner.kind] })
    owners[object] = owner
    return object
end

local function finish(name, succeeded, ...)
    running[#running] = nil
    if not succeeded then
        error(("navfolk: %s: %s"):format(name, tostring((...))), 2) -- the tail call has left the caller at this level
    end
    return ...
end

--- Defines a method whose `work` gets a navfolk.Call and the arguments. Its errors blame the caller's line.
function calls.define(class, name, work)
    local function run(call, ...)
        if class == "module" then
            return work(call, ...)
        end
        call.owner = owners[... or false]
        if not call.owner or call.owner.kind ~= class then
            error(("call it with a colon, as %s:%s(...)"):format(class:sub(5), name), 0)
        end
        return work(call, select(2, ...))
    end
    classes[class][name] = function(...)
        local call = { kept = {} }
        running[#running + 1] = call
        return finish(name, pcall(run, call, ...))
    end
end

local function length_of(parameter, call)
    local length = 1
    for _, name in ipairs(parameter.length) do
        length = length * call.given[name]
    end
    return length
end

-- The definition as it is now, or nil if the handle is stale, which the call itself will report.
local function edited(parameter, call)
    local start, arguments = values.allocate(parameter.kind, 1, call), { unpack(call.arguments) }
    arguments[1] = call.owner:pointer()
    table.insert(arguments, start)
    table.insert(arguments, ffi.sizeof(parameter.kind))
    return C[call.entry.getter](unpack(arguments)) == 0 and start or nil
end

-- By role, these give C's argument for a parameter that takes one from the program.
local taking = {}

function taking.value(parameter, call, value)
    return codecs[parameter.kind].lower(value, parameter.name, call)
end

function taking.optional(parameter, call, value)
    return value == nil and ffi.new(codecs[parameter.kind].ctype) or taking.value(parameter, call, value)
end

function taking.input(parameter, call, record)
    if record == nil then
        return nil
    end
    local start = call.entry.getter and edited(parameter, call)
    return records.lower(parameter.kind, record, parameter.name, call, start)
end

function taking.array(parameter, call, list)
    local items, count = values.lower_list(parameter.kind, list, parameter.name, call)
    if count % parameter.each ~= 0 then
        error(("the %d items of %s must come in %ds"):format(count, parameter.name, parameter.each), 0)
    elseif parameter.length and count < length_of(parameter, call) then
        error(("%s has %d items, and needs %.0f"):format(parameter.name, count, length_of(parameter, call)), 0)
    end
    call.counts[parameter.name] = count / parameter.each
    return items
end

-- These give C's argument for any other parameter. One whose role is in neither table starts as null.
local making = {}

function making.object()
    return false -- set last, when no code of the program can destroy it any more
end

function making.count(parameter, call)
    return call.counts[parameter.subject] or 0
end

function making.size(parameter)
    return ffi.sizeof(codecs[parameter.kind].ctype)
end

function making.output(parameter, call)
    return values.allocate(parameter.kind, 1, call)
end

making.total = making.output

function making.filled(parameter, call)
    return values.allocate(parameter.kind, length_of(parameter, call), call)
end

function making.borrowed(parameter)
    return ffi.new("const " .. parameter.kind .. " *[1]")
end

function making.created(parameter)
    return ffi.new(parameter.kind .. " *[1]")
end

-- These give a result, from what C has written.
local giving = {}

function giving.output(parameter, call, pointer)
    return codecs[parameter.kind].lift(pointer[0], call)
end

giving.borrowed = giving.output

function giving.created(parameter, call, pointer)
    return calls.wrap(Owned.new(parameter.kind, pointer[0], call.owner))
end

function giving.filled(parameter, call, items)
    return values.lift_list(parameter.kind, items, length_of(parameter, call), call, call.into)
end

function giving.listed(parameter, call, items)
    return values.lift_list(parameter.kind, items, call.counts[parameter.name] * parameter.each, call)
end

local function prepare(call, parameters, ...)
    local taken, has_room = 0, false
    for index, parameter in ipairs(parameters) do
        local take, make, argument = taking[parameter.role], making[parameter.role], nil
        if take then
            taken = taken + 1
            argument = take(parameter, call, (select(taken, ...)))
        elseif make then
            argument = make(parameter, call)
        end
        call.arguments[index], call.given[parameter.name] = argument, argument
        has_room = has_room or parameter.role == "filled"
    end
    call.into = select(taken + 1, ...)
    if call.into ~= nil and not (has_room and type(call.into) == "table") then
        error(("it takes %d arguments, not %d"):format(taken, select("#", ...)), 0)
    end
end

local function invoke(call, name, parameters)
    if call.owner then
        call.arguments[1] = call.owner:pointer()
    end
    return C[name](unpack(call.arguments, 1, #parameters))
end

-- A call that lists things is made twice: once to count them, and once with room for all.
local function invoke_to_fill(call, name, parameters)
    local result = invoke(call, name, parameters)
    local has_total = #parameters > 0 and parameters[#parameters].role == "total" -- or else the result is the count
    for index, parameter in ipairs(parameters) do
        if parameter.role == "listed" and not (has_total and result ~= 0) then
            local count = tonumber(has_total and call.arguments[#parameters][0] or result)
            call.arguments[index] = values.allocate(parameter.kind, count * parameter.each, call)
            call.arguments[index + 1], call.counts[parameter.name] = count, count
            result = invoke(call, name, parameters)
            return has_total and result or nil
        end
    end
    return result
end

local function results(call, parameters, first)
    for index = first, #parameters do
        local give = giving[parameters[index].role]
        if give then
            return give(parameters[index], call, call.arguments[index]), results(call, parameters, index + 1)
        end
    end
end

local function with_status(status, first, ...)
    return first, status, ...
end

local function perform(call, name, entry, ...)
    local parameters = entry.parameters or {}
    call.entry, call.arguments, call.given, call.counts = entry, {}, {}, {}
    prepare(call, parameters, ...)
    local result = invoke_to_fill(call, name, parameters)
    if entry.result ~= "nfk_status" then
        if type(result) == "nil" then
            return results(call, parameters, 1)
        end
        return codecs[entry.result].lift(result, call), results(call, parameters, 1)
    end
    local status = codecs.nfk_status.lift(result, call)
    if entry.owner == "nfk_query" and ANSWERS[status] then
        return with_status(status, results(call, parameters, 1))
    elseif entry.owner == "nfk_query" and ANSWERS[status] == false then
        return nil, status
    elseif status ~= "ok" then
        error(("%s (%s)"):format(call.owner:message(), status), 0)
    end
    return results(call, parameters, 1)
end

for name, entry in pairs(api.functions) do
    calls.define(entry.owner, entry.name, function(call, ...)
        return perform(call, name, entry, ...)
    end)
end

return calls
