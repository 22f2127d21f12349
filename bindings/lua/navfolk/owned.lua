-- Owns a world, a query or a checkpoint. Each is freed once, by destroy or by the collector, and a world frees its
-- queries and checkpoints first.
local ffi = require("ffi")
local C = require((...):match("(.*)%.") .. ".library")

---@class navfolk.Owned
---@field kind string
---@field private slot table apart from the owner, since a finalizer must not refer to what it waits for
---@field private parent navfolk.Owned?
---@field private token ffi.cdata* whose collection frees the slot
local Owned = {}
Owned.__index = Owned

local function free(slot)
    local pointer = slot.pointer
    if not pointer then
        return
    end
    slot.pointer = nil
    while next(slot.parts) do
        free((next(slot.parts)))
    end
    slot.siblings[slot] = nil
    C[slot.kind .. "_destroy"](pointer)
    C.nfk_pool_destroy(slot.pool)
end

---@param parent navfolk.Owned? the world of a query or a checkpoint
---@param pool ffi.cdata*? the threads of a world
function Owned.new(kind, pointer, parent, pool)
    local slot =
        { kind = kind, pointer = pointer, pool = pool, parts = {}, siblings = parent and parent.slot.parts or {} }
    slot.siblings[slot] = true
    local token = ffi.gc(ffi.new("char[1]"), function()
        free(slot)
    end)
    return setmetatable({ kind = kind, slot = slot, parent = parent, token = token }, Owned)
end

function Owned:pointer()
    return self.slot.pointer or error(("the %s has been destroyed"):format(self.kind:sub(5)), 0)
end

function Owned:world()
    return (self.parent or self):pointer()
end

--- Why the last call failed.
function Owned:message()
    return ffi.string(self.kind == "nfk_query" and C.nfk_query_error(self:pointer()) or C.nfk_world_error(self:world()))
end

function Owned:destroy()
    free(self.slot)
end

return Owned
