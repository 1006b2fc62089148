import { $, onSubmit, request } from "./common.js";

onSubmit($("#sign-in"), async () => {
  await request("/sign-in", { method: "POST", body: new URLSearchParams({ token: $("#token").value }) });
  if (location.pathname === "/sign-in") location.replace("/");
  else location.reload();
});
