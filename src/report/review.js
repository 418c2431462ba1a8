const menus = [...document.querySelectorAll("select")];
const save = document.getElementById("save");

function showProgress() {
  const decided = menus.filter((menu) => menu.value !== "").length;
  document.getElementById("progress").textContent = `${decided} of ${menus.length} decided`;
}

save.addEventListener("click", () => {
  const rows = menus.map((menu) => `${menu.name},"${menu.value.replaceAll('"', '""')}"\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["code,decision\n", ...rows], { type: "text/csv" }));
  link.download = "decisions.csv";
  link.click();
});

// Decisions outlive a reload.
for (const menu of menus) {
  menu.addEventListener("change", showProgress);
  menu.addEventListener("change", () => localStorage.setItem(menu.name, menu.value));
}
showProgress();
for (const menu of menus) menu.value = localStorage.getItem(menu.name) ?? "";
showProgress();
