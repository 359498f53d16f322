// SPDX-License-Identifier: Apache-2.0
import { SimpleGrid, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { BoardNeedsOutput, BoardRequestInput } from "../api/generated";
import { queries } from "../api/queries";
import { buildQueries } from "../builds/queries";
import { allowsKind, defaultImage, isHost } from "../farm/kinds";
import { bind } from "../forms/bind";
import { ChoiceField, TextField } from "../forms/fields";
import { FieldGroup, MappingField } from "../forms/groups";
import type { FieldPath } from "../forms/problems";
import type { Draft, Edit } from "./draft";

type Props = { draft: Draft; edit: Edit; roles: Record<string, BoardNeedsOutput> };

export function BoardFields({ draft, edit, roles }: Props) {
  const entries = Object.entries(roles);
  if (entries.length === 0) return <Text c="dimmed">This experiment takes no board.</Text>;
  return entries.map(([role, needs]) =>
    entries.length === 1 ? (
      <RoleFields
        key={role}
        label="Board"
        needs={needs}
        path={["board"]}
        imagePath={["image"]}
        request={{ ...draft.board, image: draft.image }}
        onChange={({ image, ...board }) => edit({ board, image })}
      />
    ) : (
      <RoleFields
        key={role}
        label={`Board for ${role}`}
        needs={{ ...needs, image: draft.image ?? needs.image }}
        path={["boards", role]}
        imagePath={["boards", role, "image"]}
        request={draft.boards[role] ?? {}}
        onChange={(request) => edit({ boards: { ...draft.boards, [role]: request } })}
      />
    ),
  );
}

type RoleProps = {
  label: string;
  needs: BoardNeedsOutput;
  path: FieldPath;
  imagePath: FieldPath;
  request: BoardRequestInput;
  onChange: (request: BoardRequestInput) => void;
};

function RoleFields({ label, needs, path, imagePath, request, onChange }: RoleProps) {
  const images = useQuery(queries.images()).data ?? [];
  const recipes = useQuery(buildQueries.recipes()).data ?? [];
  const labels = new Map<unknown, string>(
    images.map(({ id, name, recordings }) => [
      id,
      `${name} ${id.slice(0, 12)}${recordings.length > 0 ? ", with recordings" : ""}`,
    ]),
  );
  const suitable = (useQuery(queries.boards()).data ?? []).filter(
    (board) => allowsKind(needs, board.kind) && (!needs.meter || board.power_origin),
  );
  const ofKind = suitable.filter((board) => board.kind === (request.kind ?? board.kind));
  const chosen = ofKind.filter((board) => board.name === (request.name ?? board.name));
  const takesImage = chosen.length === 0 || !chosen.every(isHost);
  const field = bind(request, (change) => onChange({ ...request, ...change }), path);
  return (
    <FieldGroup label={label} path={path} indented>
      <SimpleGrid cols={3} spacing={8}>
        <ChoiceField {...field("kind", "Kind")} unset="Any" choices={suitable.map((b) => b.kind)} />
        <ChoiceField {...field("name", "Place")} unset="Any" choices={ofKind.map((b) => b.name)} />
        {takesImage && (
          <ChoiceField
            {...field("image", "Image")}
            path={imagePath}
            unset={`Default (${defaultImage(needs, chosen)})`}
            choices={[
              ...images.map(({ id, name, recordings }) => (recordings.length > 0 ? id : name)),
              ...recipes.map(({ name }) => name),
            ]}
            labelOf={(choice) => labels.get(choice)}
          />
        )}
      </SimpleGrid>
      <MappingField<unknown>
        {...field("tags", "Tags")}
        value={request.tags ?? {}}
        keyHints={[...new Set(ofKind.flatMap((board) => Object.keys(board.tags)))]}
        blank={() => ""}
        renderItem={(tag) => <TextField {...tag} placeholder="Value" />}
      />
    </FieldGroup>
  );
}
