if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('Footlight needs Neovim 0.11 or later', vim.log.levels.ERROR)
  return
end

for name, link in pairs({
  FootlightPassed = 'DiagnosticOk',
  FootlightFailed = 'DiagnosticError',
  FootlightRunning = 'DiagnosticInfo',
  FootlightSkipped = 'DiagnosticWarn',
  FootlightNotRun = 'Comment',
  FootlightOutdated = 'Comment',
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

vim.api.nvim_create_user_command('Footlight', function(call)
  require('footlight.commands').perform(call.fargs[1] or 'nearest')
end, {
  desc = 'Run browser tests',
  nargs = '?',
  complete = function(prefix)
    return require('footlight.commands').complete(prefix)
  end,
})

local group = vim.api.nvim_create_augroup('footlight', {})

vim.api.nvim_create_autocmd('LspDetach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'footlight' then
      require('footlight.marks').set(event.buf, {})
    end
  end,
})

-- A formatter that rewrites the whole buffer displaces the signs, while the server sees no test move.
vim.api.nvim_create_autocmd('BufWritePost', {
  group = group,
  callback = function(event)
    local marks = vim.b[event.buf].footlight_marks
    if marks then
      require('footlight.marks').set(event.buf, marks)
    end
  end,
})

-- The server follows an object map as it is typed, and has no use for any other JSON.
vim.api.nvim_create_autocmd('BufEnter', {
  group = group,
  pattern = 'footlight.objects.json',
  callback = function(event)
    for _, client in ipairs(vim.lsp.get_clients({ name = 'footlight' })) do
      if vim.fs.relpath(client.root_dir, event.match) then
        vim.lsp.buf_attach_client(event.buf, client.id)
      end
    end
  end,
})

vim.lsp.enable('footlight')
