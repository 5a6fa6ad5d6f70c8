<tool id="gust_conservation" name="GUST conservation" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of each residue, from alignments and a time tree</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-conservation --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        @CHECK_REFERENCE@
        gust-conservation
            #for $file in $alignments
                '$file'
            #end for
            --tree '$tree'
            @REFERENCE@
            #if $species
                --species '$species'
            #end if
            #if str($myr_per_unit)
                --myr-per-unit $myr_per_unit
            #end if
            @THREADS@
            --out out/conservation.tsv
    ]]></command>
    <inputs>
        <param name="alignments" type="data" format="fasta,fasta.gz" multiple="true" label="Protein alignments" help="Such as UCSC's knownCanonical.exonAA.fa.gz."/>
        <param argument="--tree" type="data" format="newick,txt" label="Time tree of the species" help="Rooted, in Newick format, with the alignments' names."/>
        <expand macro="reference" help="Places the rates on a reference's genes by their sequence. Needed for any species but the first aligned."/>
        <param argument="--species" type="text" optional="true" label="Whose proteins to rate" help="As the tree names it. Leave it empty for the reference's species, or else the first one aligned.">
            <expand macro="plain_text"/>
        </param>
        <param argument="--myr-per-unit" type="float" optional="true" min="0.000001" label="Million years in one unit of branch length" help="Leave it empty for a tree in million years."/>
    </inputs>
    <outputs>
        <expand macro="table" name="conservation" label="rates" columns="@CONSERVATION_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="alignments" value="alignments.fa" ftype="fasta"/>
            <param name="tree" value="tree.nwk" ftype="newick"/>
            <section name="reference">
                <param name="installed" value="simulated"/>
            </section>
            <param name="species" value="simulated"/>
            <param name="myr_per_unit" value="2"/>
            <expand macro="output_has" name="conservation" pattern="\nSIM\d+\tONC1\t\S+\tM[A-Z]+\t0(\.0+)?,"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It estimates how fast each residue of each protein evolves: the fewest amino-acid changes that explain
the alignment, for each billion years of the tree. Mutations in slow residues are likelier to matter.
The table is optional for *GUST run*, *GUST featurize* and *GUST report*.

Alignments have one record for each species and protein, or are UCSC's exonAA files::

    >ENST00000256078_hg38 KRAS
    MTEYKLVVVG
    >ENST00000256078_mm10 KRAS
    MTEYKLVVVG

The tree must be in units of time, as from TimeTree. UCSC's own trees are in substitutions, and are
refused. Species that the tree lacks are left out.

**Output**

@CONSERVATION_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
