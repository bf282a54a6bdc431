-- Results change while the text does not. Neovim's inlay hints miss such a change in two cases, which this mends.
local M = {}

---@param client_id integer
local function refresh(client_id)
  local method = 'workspace/inlayHint/refresh'
  vim.lsp.handlers[method](nil, nil, { client_id = client_id, method = method })
end

--- If the screen is drawn between a refresh and its reply, Neovim keeps the old hints, so new ones take another.
---@type lsp.Handler
function M.on_reply(err, hints, context)
  if not vim.api.nvim_buf_is_loaded(context.bufnr) then
    return
  end
  local changed = not vim.deep_equal(hints, vim.b[context.bufnr].footlight_hints)
  vim.b[context.bufnr].footlight_hints = hints
  vim.lsp.handlers[context.method](err, hints, context)
  if changed then
    refresh(context.client_id)
  end
end

--- A refresh leaves out hidden buffers, so each catches up when it is shown.
---@param client vim.lsp.Client
---@param buffer integer
function M.enable(client, buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  vim.api.nvim_create_autocmd('BufWinEnter', {
    group = vim.api.nvim_create_augroup('footlight.hints.' .. buffer, {}),
    buffer = buffer,
    callback = function()
      if not client:is_stopped() then
        refresh(client.id)
      end
    end,
  })
end

return M
