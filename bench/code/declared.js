// Prints, as JSON, what each JavaScript file under a folder declares. The arguments are acorn's folder and that folder.
const fs = require("fs");
const path = require("path");
const [acornFolder, root] = process.argv.slice(1);
const acorn = require(acornFolder);

const isFunction = (node) => node?.type === "FunctionExpression" || node?.type === "ArrowFunctionExpression";

function collect(node, found) {
  const add = (list, name) => name?.type === "Identifier" && list.push(name.name);
  if (node.type === "FunctionDeclaration") {
    add(found.Functions, node.id);
  } else if (node.type === "ClassDeclaration") {
    add(found.Others, node.id);
  } else if (node.type === "VariableDeclarator" && isFunction(node.init)) {
    add(found.Functions, node.id);
  } else if (node.type === "VariableDeclarator" && node.init?.callee?.name !== "require") {
    add(found.Others, node.id);
  } else if ((node.type === "MethodDefinition" || node.type === "Property") && !node.computed && isFunction(node.value)) {
    add(found.Functions, node.key);
  } else if (node.type === "AssignmentExpression" && isFunction(node.right) && !node.left.computed) {
    add(found.Functions, node.left.property ?? node.left);
  }
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === "string") {
      collect(child, found);
    }
  }
}

const sources = {};
for (const file of fs.readdirSync(root, { recursive: true })) {
  const fullPath = path.join(root, file);
  if (!file.endsWith(".js") || !fs.statSync(fullPath).isFile()) {
    continue;
  }
  let tree;
  try {
    tree = acorn.parse(fs.readFileSync(fullPath, "utf8"), { ecmaVersion: "latest", allowReturnOutsideFunction: true });
  } catch {
    continue;
  }
  sources[file] = { Functions: [], Others: [] };
  collect(tree, sources[file]);
}
console.log(JSON.stringify(sources));
