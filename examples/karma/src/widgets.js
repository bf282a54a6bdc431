/* exported Widgets */
var Widgets = {
  byRole(root, role) {
    return [...root.querySelectorAll(`[role="${role}"]`)];
  },
};
