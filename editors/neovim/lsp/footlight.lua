local commands = require('footlight.commands')
local hints = require('footlight.hints')
local lenses = require('footlight.lenses')
local marks = require('footlight.marks')

---@type vim.lsp.Config
return {
  cmd = { 'footlight', 'lsp' },
  filetypes = { 'c', 'cpp', 'go', 'html', 'javascript', 'javascriptreact', 'rust', 'typescript', 'typescriptreact' },
  -- In order of priority, so that the projects of one repository share a server and its browser.
  root_markers = { '.git', 'go.work', 'footlight.json', 'go.mod', 'Cargo.lock', 'Cargo.toml', 'package.json' },
  workspace_required = true,
  capabilities = { experimental = { footlightSigns = true } },
  commands = commands.handlers(),
  handlers = {
    ['textDocument/inlayHint'] = hints.on_reply,
    -- Neovim 0.11's own handler would end each run's summary with a prompt for a key.
    ['window/showMessage'] = function(_, params)
      -- A run may follow an accepted change, which can rewrite an open file.
      vim.cmd('silent! checktime')
      local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }
      vim.notify('Footlight: ' .. params.message, levels[params.type] or vim.log.levels.INFO)
    end,
    ['footlight/marks'] = function(_, params)
      marks.set(vim.uri_to_bufnr(params.uri), params.marks)
    end,
  },
  on_attach = function(client, buffer)
    hints.enable(client, buffer)
    lenses.enable(buffer)
  end,
}
