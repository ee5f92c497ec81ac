-- This part keeps jobs clear of a change to the cluster that is under way, or that a node has missed.
local EAGAIN = 11

local function text_of(path)
    local file = io.open(path)
    if not file then
        return ""
    end
    local text = file:read("*a") or ""
    file:close()
    return text
end

local function is_being_reconfigured()
    local deadline = tonumber(text_of("/run/gpuhpc/submissions-wait"):match("%d+") or 0)
    return os.time() < deadline
end

local function keep_off_outdated_nodes(job, owner)
    for who, nodes in text_of("/var/lib/gpuhpc/records/missed-changes"):gmatch("\n(%S+) (%S+)") do
        if who == "all" or tonumber(who) == owner then
            job.exc_nodes = (job.exc_nodes or "") == "" and nodes or job.exc_nodes .. "," .. nodes
            if (job.req_nodes or "") ~= "" then
                slurm.log_user("Your jobs cannot use %s until the admin has run site.yml there.", nodes)
            end
        end
    end
end
