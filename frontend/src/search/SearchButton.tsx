// SPDX-License-Identifier: Apache-2.0
import { useHotkeys } from "@mantine/hooks";
import { useNavigate } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { IconButton } from "../ui/buttons";

export function SearchButton() {
  const navigate = useNavigate();
  function open() {
    const field = document.getElementById("search-words");
    if (field) field.focus();
    else void navigate({ to: "/search" });
  }
  // Not in a text area, since a board's console has its own use for the key.
  useHotkeys([["mod+K", open]], ["TEXTAREA"]);
  return (
    <IconButton label="Search (Ctrl+K)" onClick={open}>
      <Search />
    </IconButton>
  );
}
