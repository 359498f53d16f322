// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import type { NewBuild } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";
import { buildQueries } from "./queries";
import { useStartBuild } from "./useStartBuild";

type Props = { source: Omit<NewBuild, "image">; whyNot?: string };

/** Builds recordings into one of the images that take them. */
export function BuildIntoImage({ source, whyNot }: Props) {
  const [image, setImage] = useState<string>();
  const recipes = useQuery(buildQueries.recipes()).data?.filter((each) => each.takes_recordings);
  const starting = useStartBuild();
  const none = recipes?.length ? undefined : "No lab host has an image that takes recordings.";
  return (
    <>
      <ActionButton
        variant="default"
        whyNot={useWhyNot().create ?? whyNot ?? none}
        onClick={() => setImage(recipes?.[0]?.name)}
      >
        Build into an image
      </ActionButton>
      {image && (
        <FormDialog
          title="Build into an image"
          submitLabel="Build"
          pending={starting.isPending}
          onSubmit={() => starting.mutate({ image, ...source })}
          onClose={() => {
            setImage(undefined);
            starting.reset();
          }}
        >
          <Text>
            The recordings must be sound and signed by the lab. Of several with one name, the newest
            is taken. Campaigns name the new image by its id, so no other campaign changes.
          </Text>
          <ErrorNotice error={starting.error} />
          <NativeSelect
            label="Image"
            description={recipes?.find(({ name }) => name === image)?.summary}
            data={recipes?.map(({ name }) => name)}
            value={image}
            onChange={({ target }) => setImage(target.value)}
          />
        </FormDialog>
      )}
    </>
  );
}
