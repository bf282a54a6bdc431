-- :Footlight, and the server's commands as lenses and code actions send them.
local marks = require('footlight.marks')

local M = {}

---@param text string
local function complain(text)
  vim.notify('Footlight: ' .. text, vim.log.levels.ERROR)
end

--- Writes the modified files of the server's workspace, since a run reads the disk.
---@param client vim.lsp.Client
---@return boolean saved
local function save(client)
  for _, info in ipairs(vim.fn.getbufinfo({ bufmodified = 1 })) do
    if vim.bo[info.bufnr].buftype == '' and info.name ~= '' and vim.fs.relpath(client.root_dir, info.name) then
      local _, problem = pcall(vim.api.nvim_buf_call, info.bufnr, function()
        vim.cmd('silent update')
      end)
      if vim.bo[info.bufnr].modified then
        complain(('nothing was run, because %s could not be saved. %s'):format(info.name, problem or ''))
        return false
      end
    end
  end
  return true
end

---@param client vim.lsp.Client
---@param command string
---@param arguments? any[]
local function send(client, command, arguments)
  client:request('workspace/executeCommand', { command = command, arguments = arguments }, function(err)
    if err then
      complain(err.message)
    end
  end)
end

---@param client vim.lsp.Client
---@param command string
---@param arguments? any[]
local function run(client, command, arguments)
  if save(client) then
    -- Below the list of code actions, a message would prompt for a key.
    vim.cmd.redraw()
    vim.api.nvim_echo({ { 'Footlight: running…' } }, false, {})
    send(client, command, arguments)
  end
end

--- Asks for the page, offering the one that the test opens, and records at the cursor.
---@param client vim.lsp.Client
local function record(client)
  local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
  client:request('footlight/recordingUrl', at, function(err, result)
    if err then
      complain(err.message)
      return
    end
    vim.ui.input({ prompt = 'Record at URL: ', default = result.url }, function(url)
      if url and url ~= '' then
        send(client, 'footlight.record', { at.textDocument.uri, at.position.line, at.position.character, url })
      end
    end)
  end)
end

---@param mark footlight.Mark
local function open_output(mark)
  if not mark.output or mark.output == '' then
    vim.notify(('Footlight: %s has no output'):format(mark.name))
    return
  end
  vim.cmd('botright 12new')
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(mark.output, '\r?\n', { trimempty = true }))
  vim.cmd('setlocal buftype=nofile bufhidden=wipe nobuflisted nomodifiable nomodeline filetype=footlight-output')
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = true })
end

---@alias footlight.Action fun(client: vim.lsp.Client)

---@param act fun(mark: footlight.Mark, client: vim.lsp.Client)
---@return footlight.Action
local function on_mark(act)
  return function(client)
    local mark = marks.at_cursor()
    if mark then
      act(mark, client)
    else
      complain('there is no test at or above the cursor')
    end
  end
end

---@param command string
---@return footlight.Action
local function running(command)
  return function(client)
    run(client, command)
  end
end

---@type table<string, footlight.Action>
local actions = {
  nearest = function(client)
    -- A formatter that runs on save may move the cursor's line.
    if save(client) then
      run(client, 'footlight.runAt', { vim.uri_from_bufnr(0), vim.fn.line('.') - 1 })
    end
  end,
  file = function(client)
    run(client, 'footlight.runFile', { vim.uri_from_bufnr(0) })
  end,
  all = running('footlight.run'),
  failed = running('footlight.runFailed'),
  last = running('footlight.runLast'),
  watch = running('footlight.watch'),
  show = on_mark(function(mark, client)
    run(client, 'footlight.show', { mark.id })
  end),
  cancel = function(client)
    send(client, 'footlight.cancel')
  end,
  output = on_mark(open_output),
  record = record,
}

--- Returns the current buffer's server. For a buffer without one, such as a style sheet, it is the workspace's.
---@return vim.lsp.Client?
local function current_client()
  local is_file = vim.bo.buftype == '' and vim.fn.bufname() ~= ''
  local path = is_file and vim.api.nvim_buf_get_name(0) or vim.fn.getcwd()
  return vim.lsp.get_clients({ name = 'footlight', bufnr = 0 })[1]
    or vim.iter(vim.lsp.get_clients({ name = 'footlight' })):find(function(client)
      return vim.fs.relpath(client.root_dir, path) ~= nil
    end)
end

---@param prefix string
---@return string[]
function M.complete(prefix)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, prefix)
  end, vim.tbl_keys(actions))
  table.sort(names)
  return names
end

---@param name string
function M.perform(name)
  local action, client = actions[name], current_client()
  if not action then
    complain(('"%s" is not one of %s'):format(name, table.concat(M.complete(''), ', ')))
  elseif client then
    action(client)
  else
    complain('no server is running here. Open a Go, JS, TS or HTML file, or see :checkhealth vim.lsp')
  end
end

--- Returns handlers that make lenses and code actions behave as :Footlight does.
---@return table<string, fun(command: lsp.Command, context: lsp.HandlerContext)>
function M.handlers()
  local handlers = {}
  for _, name in ipairs({ 'run', 'runAt', 'runFile', 'runFailed', 'runLast', 'show', 'accept' }) do
    handlers['footlight.' .. name] = function(command, context)
      run(assert(vim.lsp.get_client_by_id(context.client_id)), command.command, command.arguments)
    end
  end
  -- The code action alone cannot ask for a URL.
  handlers['footlight.record'] = function(_, context)
    record(assert(vim.lsp.get_client_by_id(context.client_id)))
  end
  return handlers
end

return M
