-- Carries C's structs as tables. A table may leave out any field, which then has its default.
local ffi = require("ffi")
local module = (...):match("(.*)%.")
local api = require(module .. ".api")
local C = require(module .. ".library")
local values = require(module .. ".values")
local codecs = values.codecs

local records = {}

-- A parameter of a defaults function that the table gives, such as a vehicle's type.
local function deciding_field(struct, name, record, call)
    local value = rawget(record, name)
    return value and codecs[struct.named[name].kind].lower(value, name, call) or 0
end

local function defaults(kind, record, call)
    local struct, native = api.structs[kind], values.allocate(kind, 1, call)
    if struct.init then
        local known = { def = native, size = ffi.sizeof(kind), world = call.owner and call.owner:world() }
        local arguments = {}
        for index, name in ipairs(struct.init) do
            arguments[index] = known[name] or deciding_field(struct, name, record, call)
        end
        C[kind .. "_init"](unpack(arguments))
    elseif struct.sized then
        native[0].size = ffi.sizeof(kind)
    end
    return native
end

-- Returns the length of the list, if there is one.
local function write_list(field, native, list, call)
    local items, count = nil, 0
    if list then
        items, count = values.lower_list(field.kind, list, field.name, call)
    end
    if field.shape == "array" then
        native[field.name] = items
    elseif count > field.room or count < field.room and not field.count then
        error(("%s has %d items, and there is room for %d"):format(field.name, count, field.room), 0)
    elseif items then
        ffi.copy(native[field.name], items, count * ffi.sizeof(codecs[field.kind].ctype))
    end
    if field.count then
        native[field.count] = count
    end
    if field.stride then
        native[field.stride] = ffi.sizeof(codecs[field.kind].ctype)
    end
    return list and count
end

-- See Length in tools/mirror/lengths.py. `lengths` has those of the arrays that were given.
local function least_length(length, native, lengths)
    local units = 1
    for _, count in ipairs(length.counts) do
        units = units * native[count]
    end
    if not lengths[length.sizes or false] then
        return length.each * units * (length.sizes and 3 or 1)
    end
    local total = 0
    for polygon = 0, math.min(units, lengths[length.sizes]) - 1 do
        total = total + native[length.sizes][polygon]
    end
    return length.each * total
end

local function check_lengths(struct, native, lengths)
    for name, count in pairs(lengths) do
        local length = struct.named[name].length
        local least = length and least_length(length, native, lengths) or 0
        if count < least then
            error(("%s has %d items, and needs %.0f"):format(name, count, least), 0)
        end
    end
end

--- Returns a pointer to the struct. With `start`, the table's fields are laid over that, and not over the defaults.
function records.lower(kind, record, name, call, start)
    if type(record) ~= "table" then
        values.refuse(name, "a table", record)
    end
    local struct, pointer, lengths = api.structs[kind], start or defaults(kind, record, call), {}
    local native = pointer[0]
    for key, value in pairs(record) do
        local field = struct.named[key] or error(("%s has no field %q"):format(name, tostring(key)), 0)
        if field.shape == "value" then
            native[key] = codecs[field.kind].lower(value, key, call)
        elseif field.shape == "pointer" then
            native[key] = value and records.lower(field.kind, value, key, call) or nil
        else
            lengths[key] = write_list(field, native, value, call) or nil
        end
    end
    check_lengths(struct, native, lengths)
    return pointer
end

local function lift(struct, native, call, into)
    local record = type(into) == "table" and into or {}
    for _, field in ipairs(struct.fields) do
        local name, value = field.name, native[field.name]
        if field.shape == "value" then
            record[name] = codecs[field.kind].lift(value, call, record[name])
        elseif field.shape ~= "pointer" and (field.count or field.room) then
            local count = field.count and native[field.count] or field.room
            record[name] = values.lift_list(field.kind, value, value == nil and 0 or count, call)
        end
    end
    return record
end

for kind, struct in pairs(api.structs) do
    struct.fields, struct.named = struct.fields or {}, {}
    for _, field in ipairs(struct.fields) do
        struct.named[field.name] = field
    end
    codecs[kind] = {
        ctype = kind,
        lower = function(record, name, call)
            return records.lower(kind, record, name, call)[0]
        end,
        lift = function(native, call, into)
            return lift(struct, native, call, into)
        end,
    }
end

return records
