-- Carries single values and lists between Lua and C. Whatever C could not take raises an error before C sees it.
local ffi = require("ffi")
local bit = require("bit")
local module = (...):match("(.*)%.")
local api = require(module .. ".api")
local C = require(module .. ".library")

---@class navfolk.Call
---@field owner navfolk.Owned?
---@field kept table what C is to read, so that it is not collected first

---@class navfolk.Codec
---@field ctype string
---@field lower fun(value: any, name: string, call: navfolk.Call): any
---@field lift fun(native: any, call: navfolk.Call, into: table?): any `into` is a table to fill again
---@field array ffi.ctype*?

local values = {}

---@type table<string, navfolk.Codec>
local codecs = {}
values.codecs = codecs

function values.refuse(name, wanted, value)
    local shown = type(value) == "string" and ("%q"):format(value) or tostring(value)
    error(("%s must be %s, not %s"):format(name, wanted, type(value) == "table" and "this table" or shown), 0)
end
local refuse = values.refuse

function values.keep(call, value)
    call.kept[#call.kept + 1] = value
    return value
end

local function number(value, name)
    return type(value) == "number" and value or refuse(name, "a number", value)
end

local function same(native)
    return native
end

local function whole(least, most)
    local wanted = ("a whole number from %.0f to %.0f"):format(least, most)
    return function(value, name)
        local fits = type(value) == "number" and value >= least and value <= most and value % 1 == 0
        return fits and value or refuse(name, wanted, value)
    end
end

local uint32, exact = whole(0, 2 ^ 32 - 1), whole(0, 2 ^ 53)

local function flag(value, name)
    if value ~= true and value ~= false and value ~= 0 and value ~= 1 then
        refuse(name, "true or false", value)
    end
    return (value == true or value == 1) and 1 or 0
end

local function is_set(native)
    return native ~= 0
end

codecs.double = { ctype = "double", lower = number, lift = same }
codecs.float = { ctype = "float", lower = number, lift = same }
codecs.int32_t = { ctype = "int32_t", lower = whole(-2 ^ 31, 2 ^ 31 - 1), lift = same }
codecs.uint32_t = { ctype = "uint32_t", lower = uint32, lift = same }
codecs.flag = { ctype = "uint32_t", lower = flag, lift = is_set }
codecs.uint8_t = { ctype = "uint8_t", lower = flag, lift = is_set }
codecs.void = codecs.uint8_t

codecs.uint64_t = {
    ctype = "uint64_t",
    lower = function(value, name)
        return ffi.istype("uint64_t", value) and value or exact(value, name)
    end,
    lift = function(native)
        return native <= 2 ^ 53 and tonumber(native) or native
    end,
}

codecs.char = {
    ctype = "const char *",
    lower = function(value, name, call)
        if value and (type(value) ~= "string" or value:find("\0", 1, true)) then
            refuse(name, "a string with no zero byte", value)
        end
        return value and values.keep(call, value) or nil
    end,
    lift = function(native)
        return native ~= nil and ffi.string(native) or nil
    end,
}

codecs.nfk_symbol = {
    ctype = "nfk_symbol",
    lower = uint32,
    lift = function(native, call)
        return native ~= 0 and ffi.string(C.nfk_symbol_text(call.owner:world(), native)) or nil
    end,
}

local Vec3 = ffi.typeof("nfk_vec3")
codecs.nfk_vec3 = {
    ctype = "nfk_vec3",
    lower = function(value, name)
        local point = type(value) == "table" and value or {}
        local x, y, z = point.x or point[1], point.y or point[2], point.z or point[3] or 0
        if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
            refuse(name, "a point, such as {3, 4} or {x = 3, y = 4, z = 0}", value)
        end
        return Vec3(x, y, z)
    end,
    lift = function(native, _, into)
        local point = type(into) == "table" and into or {}
        point.x, point.y, point.z = native.x, native.y, native.z
        return point
    end,
}

for kind in pairs(api.handles) do
    local Handle = ffi.typeof(kind)
    codecs[kind] = {
        ctype = kind,
        lower = function(value, name)
            return Handle(value and uint32(value, name) or 0)
        end,
        lift = function(native)
            return native.id ~= 0 and native.id or nil
        end,
    }
end

local function word_codec(members)
    local words, choices = {}, {}
    for word, value in pairs(members) do
        words[value], choices[#choices + 1] = word, word
    end
    table.sort(choices)
    local wanted = "one of " .. table.concat(choices, ", ")
    return {
        ctype = "uint32_t",
        lower = function(value, name)
            return members[value] or refuse(name, wanted, value)
        end,
        lift = function(native)
            return words[native]
        end,
    }
end

-- Bits are a list of words, though one word needs no list.
local function bits_codec(word)
    return {
        ctype = "uint32_t",
        lower = function(value, name)
            local bits = 0
            for _, each in ipairs(type(value) == "table" and value or { value or false }) do
                bits = bit.bor(bits, word.lower(each, name))
            end
            return bits
        end,
        lift = function(native)
            local words = {}
            for place = 0, 30 do
                words[#words + 1] = bit.band(native, 2 ^ place) ~= 0 and word.lift(2 ^ place) or nil
            end
            return words
        end,
    }
end

for prefix, members in pairs(api.enums) do
    codecs[prefix] = word_codec(members)
    codecs[prefix .. " bits"] = bits_codec(codecs[prefix])
end
codecs.nfk_status = codecs.NFK

--- Zeroed room for some items, which lasts as long as the call.
function values.allocate(kind, count, call)
    local codec = codecs[kind]
    codec.array = codec.array or ffi.typeof(codec.ctype .. "[?]")
    return values.keep(call, codec.array(count))
end

--- Returns C's array and its length. Raw bytes are a string.
function values.lower_list(kind, list, name, call)
    if type(list) ~= (kind == "void" and "string" or "table") then
        refuse(name, kind == "void" and "a string" or "a list", list)
    end
    local count = #list
    if kind == "void" then
        return values.keep(call, list), count
    end
    if count == 0 and next(list) then
        refuse(name, "a list", list)
    end
    local items, lower, label = values.allocate(kind, count, call), codecs[kind].lower, "an item of " .. name
    for index = 1, count do
        items[index - 1] = lower(list[index], label, call)
    end
    return items, count
end

--- A null handle or text is false in a list, which so keeps its length.
function values.lift_list(kind, items, count, call, into)
    if kind == "void" then
        return ffi.string(items, count)
    end
    local list, lift = into or {}, codecs[kind].lift
    for index = 1, count do
        list[index] = lift(items[index - 1], call, list[index]) or false
    end
    for index = #list, count + 1, -1 do
        list[index] = nil
    end
    return list
end

return values
