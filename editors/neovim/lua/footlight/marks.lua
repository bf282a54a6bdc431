-- The server's marks, one for each line on which a suite or test begins, drawn as signs.
local M = {}

---@class footlight.Mark
---@field line integer from 0
---@field id string
---@field name string
---@field state string an outcome, "running" or "none"
---@field outdated boolean
---@field output? string

local namespace = vim.api.nvim_create_namespace('footlight')

local signs = {
  none = { text = '○', highlight = 'FootlightNotRun' },
  running = { text = '●', highlight = 'FootlightRunning' },
  passed = { text = '✓', highlight = 'FootlightPassed' },
  failed = { text = '✗', highlight = 'FootlightFailed' },
  errored = { text = '!', highlight = 'FootlightFailed' },
  aborted = { text = '■', highlight = 'FootlightFailed' },
  skipped = { text = '–', highlight = 'FootlightSkipped' },
  notImplemented = { text = '–', highlight = 'FootlightSkipped' },
}

--- Replaces a buffer's marks. A mark's index is the id of its extmark, which follows edits.
---@param buffer integer
---@param marks footlight.Mark[]
function M.set(buffer, marks)
  vim.b[buffer].footlight_marks = marks
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local lines = vim.api.nvim_buf_line_count(buffer)
  for index, mark in ipairs(marks) do
    -- The buffer may have shrunk since the server saw it.
    if mark.line < lines then
      local sign = signs[mark.state] or signs.none
      vim.api.nvim_buf_set_extmark(buffer, namespace, mark.line, 0, {
        id = index,
        sign_text = sign.text,
        sign_hl_group = mark.outdated and mark.state ~= 'running' and 'FootlightOutdated' or sign.highlight,
      })
    end
  end
end

--- Returns the mark on the cursor's line, or else the closest one above it.
---@return footlight.Mark?
function M.at_cursor()
  local above = vim.api.nvim_buf_get_extmarks(0, namespace, 0, { vim.fn.line('.') - 1, -1 }, {})
  local closest = above[#above]
  return closest and vim.b.footlight_marks[closest[1]]
end

return M
