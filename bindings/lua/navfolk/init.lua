-- navfolk for LÖVE and LuaJIT. calls.lua makes most of its functions; the few that follow no pattern are here.
local ffi = require("ffi")
local bit = require("bit")
local module = (...):gsub("%.init$", "")
local api = require(module .. ".api")
local C = require(module .. ".library")
local Owned = require(module .. ".owned")
local calls = require(module .. ".calls")
local records = require(module .. ".records")
local values = require(module .. ".values")

---@class navfolk.Module
---@field new_world fun(def?: navfolk.WorldDefInput, threads?: integer): navfolk.World The axes default to "y_down_2d".
local navfolk = calls.classes.module

---@class navfolk.World
---@field events fun(self: navfolk.World): navfolk.Event[] What happened in the last step or advance.
---@field hash fun(self: navfolk.World): string A digest of all that decides the future, as 16 hexadecimal digits.
---@field blob_get fun(self: navfolk.World, tag: string): string?
---@field destroy fun(self: navfolk.World) Frees it now, with its queries and checkpoints. The collector would too.

---@class navfolk.Query
---@field destroy fun(self: navfolk.Query)

---@class navfolk.Checkpoint
---@field destroy fun(self: navfolk.Checkpoint)

calls.define("module", "new_world", function(call, def, threads)
    local native, fault = records.lower("nfk_world_def", def or {}, "def", call), values.allocate("nfk_error", 1, call)
    if not (def and def.axes) then
        native[0].axes = api.enums.NFK_AXES.y_down_2d
    end
    local pool = C.nfk_pool_create(values.codecs.uint32_t.lower(threads or 1, "threads", call))
    if pool == nil then
        error(("cannot start %d threads"):format(threads or 1), 0)
    end
    native[0].tasks = C.nfk_pool_tasks(pool)
    local world = C.nfk_world_create(native, fault)
    if world == nil then
        C.nfk_pool_destroy(pool)
        error(ffi.string(fault[0].message), 0)
    end
    return calls.wrap(Owned.new("nfk_world", world, nil, pool))
end)

calls.define("nfk_world", "events", function(call)
    local events = C.nfk_world_events(call.owner:pointer())
    return values.lift_list("nfk_event", events.items, events.count, call)
end)

calls.define("nfk_world", "hash", function(call)
    return bit.tohex(C.nfk_world_hash(call.owner:pointer()))
end)

calls.define("nfk_world", "blob_get", function(call, tag)
    local size = values.allocate("uint32_t", 1, call)
    local bytes = C.nfk_blob_get(call.owner:pointer(), values.codecs.char.lower(tag, "tag", call), size)
    return bytes ~= nil and ffi.string(bytes, size[0]) or nil
end)

for _, class in ipairs({ "nfk_world", "nfk_query", "nfk_checkpoint" }) do
    calls.define(class, "destroy", function(call)
        call.owner:destroy()
    end)
end

for name, value in pairs(api.constants) do
    navfolk[name] = value
end

return navfolk
